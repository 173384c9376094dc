"""The text of a Word file as it stands with all changes accepted.

python-docx is no help here: it skips inserted text, symbols and automatic numbers.
"""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ...errors import InputError
from .word_styles import Lists, Styles, W, first_value

MAX_PART_BYTES = 100 * 2**20

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a second copy, for old readers
_REMOVED = (f"{W}del", f"{W}moveFrom")
_UNSEEN_RUN = ("strike", "dstrike", "vanish")
_OFF = (None, "0", "false", "off")
_SPELLED = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}

# The Symbol font, from the codes 0x20 and 0xA1 on. Word also writes each code with 0xF000 added.
_SYMBOL_LOW = " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
_SYMBOL = dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA1))
_PRIVATE_SYMBOL = {0xF000 + code: character for code, character in _SYMBOL.items()}


def word_paragraphs(path: Path) -> Iterator[str]:
    """Each with its automatic number written out. Deleted, moved-away, struck and hidden text is left out."""
    with zipfile.ZipFile(path) as archive:
        archive.getinfo("word/document.xml")  # raises for any other kind of zip file; the other parts are optional
        document = _part(archive, "document")
        styles = Styles(_part(archive, "styles"))
        lists = Lists(_part(archive, "numbering"), styles)
    carried = ""
    for paragraph in _paragraphs(document):
        text = carried + "".join(_run_text(run, styles) for run in _runs(paragraph))
        if _is_marked_removed(paragraph.find(f"{W}pPr/{W}rPr")):  # without its end, it joins the next
            carried = text
            continue
        carried = ""
        label = lists.next_label(paragraph)
        if label[-1:].isdecimal():  # only a tab sets it off from the text
            label += "."
        if text.strip():
            yield f"{label} {text.strip()}".lstrip()
    if carried.strip():
        yield carried.strip()


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    member = f"word/{name}.xml"
    if member not in archive.namelist():
        return Element(name)
    if archive.getinfo(member).file_size > MAX_PART_BYTES:
        raise InputError(f"{archive.filename} unpacks to more than {MAX_PART_BYTES // 2**20} MB. Split it.")
    return etree.fromstring(archive.read(member), etree.XMLParser(resolve_entities=False, no_network=True))


def _is_marked_removed(properties: Element | None) -> bool:
    return properties is not None and any(child.tag in _REMOVED for child in properties)


def _paragraphs(parent: Element) -> Iterator[Element]:
    """Those of a text box come after the paragraph that holds it."""
    for child in parent:
        if child.tag in (*_REMOVED, _FALLBACK) or _is_marked_removed(child.find(f"{W}trPr")):
            continue
        if child.tag == f"{W}p":
            yield child
        yield from _paragraphs(child)


def _runs(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag in (f"{W}r", f"{_MATH}r"):
            yield child
        elif child.tag not in (*_REMOVED, _FALLBACK, f"{W}p"):
            yield from _runs(child)


def _run_text(run: Element, styles: Styles) -> str:
    properties = styles.of_run(run)
    if any(first_value(properties, name) not in _OFF for name in _UNSEEN_RUN):
        return ""
    fonts = (font for group in properties for font in group.findall(f"{W}rFonts"))
    is_symbol_font = any(font.get(f"{W}ascii") == "Symbol" for font in fonts)
    pieces = []
    for node in run:
        if node.tag in (f"{W}t", f"{_MATH}t"):
            text = node.text or ""
            pieces.append(text.translate(_SYMBOL) if is_symbol_font else text)
        elif node.tag == f"{W}sym":
            pieces.append(_symbol(node))
        else:
            pieces.append(_SPELLED.get(node.tag, ""))
    return "".join(pieces).translate(_PRIVATE_SYMBOL)


def _symbol(node: Element) -> str:
    """A sign of a picture font, such as Wingdings, has no text, and is shown as unknown."""
    code = int(node.get(f"{W}char", "FFFD"), 16)
    if node.get(f"{W}font") == "Symbol":
        return _SYMBOL.get(code & 0xFF, "\ufffd")
    return "\ufffd" if code in range(0xF000, 0xF100) else chr(code)
