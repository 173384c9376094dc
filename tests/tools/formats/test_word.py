"""A Word file reads as it stands with all changes accepted."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import paragraph, run, write_docx
from tellapart.tools.errors import InputError
from tellapart.tools.formats.documents import read_document

MARK_DELETED = "<w:rPr><w:del/></w:rPr>"


def paragraphs_of(*paragraphs, **parts):
    return read_document(write_docx("t.docx", *paragraphs, **parts)).text.split("\n\n")


def level(depth, text, kind="decimal", start=1):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
    )


def numbering(*levels):
    """Lists 1 and 2 have the same definition, and list 3 starts it again."""
    definition = '<w:abstractNumId w:val="7"/>'
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    return (
        f'<w:abstractNum w:abstractNumId="7">{"".join(levels)}</w:abstractNum>'
        f'<w:num w:numId="1">{definition}</w:num><w:num w:numId="2">{definition}</w:num>'
        f'<w:num w:numId="3">{definition}{restart}</w:num>'
    )


def in_list(number=1, depth=0):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'


@pytest.mark.parametrize(
    "change",
    [
        f"<w:ins>{run('steel')}</w:ins><w:del><w:r><w:delText>brass</w:delText><w:tab/></w:r></w:del>",
        f"<w:moveFrom>{run('brass')}</w:moveFrom><w:moveTo>{run('steel')}</w:moveTo>",
        run("brass", "<w:strike/>") + run("steel", "<w:u/>"),
        run("brass", "<w:dstrike/>") + run("steel", '<w:strike w:val="0"/>'),
        run("brass", '<w:rStyle w:val="Struck"/>') + run("steel"),
        run("brass", "<w:vanish/>") + run("steel"),
        run("steel", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"),
        f"<w:r><w:instrText>REF metal</w:instrText></w:r><w:hyperlink>{run('steel')}</w:hyperlink>",
    ],
    ids=["tracked", "moved", "struck", "struck twice", "struck by a style", "hidden", "once struck", "field"],
)
def test_changes_are_accepted(change):
    styles = '<w:style w:styleId="Struck"><w:rPr><w:strike/></w:rPr></w:style>'
    assert paragraphs_of(paragraph("A ", change, " lid"), styles=styles) == ["A steel lid"]


def test_a_paragraph_whose_end_is_deleted_joins_the_next():
    assert paragraphs_of(paragraph("A steel", properties=MARK_DELETED), paragraph(" lid")) == ["A steel lid"]


def test_a_deleted_table_row_is_gone():
    deleted = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('old')}</w:tc></w:tr>"
    kept = f"<w:tr><w:tc>{paragraph('new')}</w:tc></w:tr>"
    assert paragraphs_of(f"<w:tbl>{deleted}{kept}</w:tbl>") == ["new"]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<w:r><mc:AlternateContent>{copies}</mc:AlternateContent></w:r>"
    assert paragraphs_of(paragraph("Body", both)) == ["Body", "Boxed"]


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "µ"),
        ('<w:r><w:sym w:font="Symbol" w:char="00B1"/></w:r>', "±"),
        (run("W", '<w:rFonts w:ascii="Symbol"/>'), "Ω"),
        (run("\uf0a3"), "≤"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "\ufffd"),
    ],
)
def test_symbols_are_spelled(symbol, expected):
    assert paragraphs_of(paragraph("5 ", symbol, "m")) == [f"5 {expected}m"]


def test_lists_count_on_restart_and_nest():
    found = paragraphs_of(
        paragraph("first", properties=in_list()),
        paragraph("step", properties=in_list(depth=1)),
        paragraph("step", properties=in_list(depth=1)),
        paragraph("second", properties=in_list(2)),
        paragraph("step", properties=in_list(2, depth=1)),
        paragraph("again", properties=in_list(3)),
        numbering=numbering(level(0, "%1.", start=4), level(1, "(%2)", "lowerRoman")),
    )
    assert found == ["4. first", "(i) step", "(ii) step", "5. second", "(i) step", "1. again"]


def test_a_style_holds_the_numbering_unless_the_paragraph_switches_it_off():
    styles = (
        f'<w:style w:styleId="Numbered"><w:pPr>{in_list()}</w:pPr></w:style>'
        '<w:style w:styleId="Claim"><w:basedOn w:val="Numbered"/></w:style>'
    )
    claim = '<w:pStyle w:val="Claim"/>'
    found = paragraphs_of(
        paragraph("A lid", properties=claim),
        paragraph("with a vent", properties=claim + in_list(0)),
        paragraph("A pot", properties=claim),
        styles=styles,
        numbering=numbering(level(0, "%1.")),
    )
    assert found == ["1. A lid", "with a vent", "2. A pot"]


def test_a_deleted_item_takes_no_number():
    found = paragraphs_of(
        paragraph(f"<w:del>{run('gone')}</w:del>", properties=in_list() + MARK_DELETED),
        paragraph("kept", properties=in_list()),
        numbering=numbering(level(0, "%1.")),
    )
    assert found == ["1. kept"]


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        (level(0, "[00%1]", "decimalZero"), "[0001] Text"),
        (level(0, "%1"), "1. Text"),
        (level(0, "o", "bullet"), "Text"),
    ],
)
def test_paragraph_numbers_are_written_out_and_bullets_are_not(definition, expected):
    assert paragraphs_of(paragraph("Text", properties=in_list()), numbering=numbering(definition)) == [expected]


def test_a_file_that_is_no_word_file_is_refused(tmp_path):
    (tmp_path / "t.docx").write_text("plain text")
    with pytest.raises(InputError, match="Save it again"):
        read_document(tmp_path / "t.docx")


RUNS = st.sampled_from([run("kept "), run("struck", "<w:strike/>"), f"<w:moveFrom>{run('moved')}</w:moveFrom>"])
PROPERTIES = st.sampled_from(["", MARK_DELETED, in_list(), in_list(3), in_list(9), in_list(1, 1), in_list(2, 8)])


@given(st.lists(st.tuples(st.lists(RUNS, max_size=3), PROPERTIES), max_size=6))
def test_any_document_keeps_exactly_its_standing_words(content):
    paragraphs = [paragraph(*runs, properties=properties) for runs, properties in content]
    text = ""
    with suppress(InputError):  # for a document with no words
        text = " ".join(paragraphs_of(*paragraphs, numbering=numbering(level(0, "%1."), level(1, "%1.%2"))))
    assert [word for word in text.split() if word.isalpha()] == ["kept"] * "".join(paragraphs).count("kept")
