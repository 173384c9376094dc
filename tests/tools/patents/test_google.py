"""Pages saved from Google Patents. The patent is invented and model-written."""

from pathlib import Path

import pytest
from tellapart.tools.errors import InputError
from tellapart.tools.patents.drafts import read_draft
from tellapart.tools.patents.exports import Export


def translated(german, english):
    return f'<span class="notranslate"><span class="google-src-text">{german}</span>{english}</span>'


PAGE = f"""<html><head><title>DE102015000002B4 - Kettle
  - Google Patents</title></head><body>
<table><tr itemprop="backwardReferences"><td itemprop="publicationNumber">US5000003A</td>
  <td itemprop="publicationDate">1991-03-19</td></tr></table>
<dd itemprop="publicationNumber">DE102015000002B4</dd><time itemprop="publicationDate">2019-01-31</time>
<section itemprop="abstract"><h2>Abstract</h2><aside>Translated from <span>German</span></aside>
  <div class="abstract">{translated("Ein Kessel hat eine Tülle.", "A kettle has a spout.")}</div></section>
<section itemprop="description"><h2>Description</h2><heading>BACKGROUND</heading>
  <li><para-num num="[0001]"> </para-num><div num="0001">{translated("Wasser kocht.", "Water boils.")}</div></li>
  <div num="0002">The spout <b>12</b> pours.</div></section>
<section itemprop="claims"><h2>Claims (<span>2</span>)</h2>
  <li class="claim"><div num="0001" class="claim"><div class="claim-text">Kettle with a spout.</div></div></li>
  <li><div num="0002" class="claim">2. Kettle according to <claim-ref>claim 1</claim-ref>, with a lid.</div></li>
</section>
<table><tr itemprop="pubs"><td itemprop="publicationDate">2016-07-07</td></tr></table>
</body></html>"""


@pytest.fixture
def page():
    Path("page.html").write_text(PAGE, encoding="utf-8")
    return Path("page.html")


def test_a_page_gives_only_the_patents_own_english(page):
    assert [(passage.where, passage.text) for passage in read_draft(page).passages()] == [
        ("abstract", "A kettle has a spout."),
        ("[0001]", "Water boils."),
        ("[0002]", "The spout 12 pours."),
        ("claim 1", "Kettle with a spout."),
        ("claim 2", "Kettle according to claim 1, with a lid."),
    ]


def test_a_page_is_imported_under_its_own_number_and_dates(page):
    ((_, patent),) = Export(page)
    assert patent.id == "DE102015000002"
    assert patent.title == "Kettle"
    assert patent.date == "2019-01-31"
    assert patent.published == "2016-07-07"


def test_another_page_is_not_imported():
    Path("page.html").write_text("<p>A kettle has a spout.</p>")
    with pytest.raises(InputError, match="not a patent's page"):
        list(Export(Path("page.html")))
