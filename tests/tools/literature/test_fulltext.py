"""Whatever comes in place of a paper is read, or refused as a failure of the source."""

from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from support.documents import column, write_pdf
from support.soup import soup
from tellapart.tools.errors import SourceError
from tellapart.tools.literature.fulltext import from_html, from_pdf

MARKUP = ('<article class="ltx_document">', "</article>", "<p>", "<h2>References</h2>", "<math>", "<script>")


@given(soup(*MARKUP, "word " * 60))
def test_any_page_is_read_or_refused(page):
    with suppress(SourceError):
        assert len(from_html(page.encode())) >= 500


@given(st.binary(max_size=9), st.integers(0, 900))
def test_a_damaged_pdf_is_read_or_refused(junk, at):
    path = Path("paper.pdf")
    write_pdf(path, column(["word " * 10] * 20))
    whole = path.read_bytes()
    with suppress(SourceError):
        assert len(from_pdf(whole[:at] + junk + whole[at:])) >= 500
