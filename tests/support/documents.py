"""Building the files that users have: PDFs with text at given places, Word files from their XML, and tables."""

import csv
import textwrap
import zipfile
from pathlib import Path

LINE = 11  # points between the lines of a page


def column(lines, x=60, top=760):
    """Lines from the top down, as (x, y, text)."""
    return [(x, top - LINE * row, text) for row, text in enumerate(lines) if text]


def wrapped(*paragraphs, width=48):
    return [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, width, break_on_hyphens=False)]


def row_by_row(page):
    """In the order in which OCR stores a page: across both columns."""
    return sorted(page, key=lambda placed: (-placed[1], placed[0]))


def write_pdf(path, *pages):
    """Each page is a list of (x, y, text)."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>"]
    for page in pages:
        stream = "\n".join(f"BT /F1 9 Tf {x} {y} Td <{text.encode().hex()}> Tj ET" for x, y, text in page)
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F1 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * position} 0 R" for position in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    Path(path).write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF")
    return Path(path)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    """A run may be given as its text."""
    content = "".join(item if item.startswith("<") else run(item) for item in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def write_docx(path, *paragraphs, styles="", numbering=""):
    namespaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
        'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    parts = {"document": f"<w:body>{''.join(paragraphs)}</w:body>", "styles": styles, "numbering": numbering}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {namespaces}>{content}</w:{name}>")
    return Path(path)


def write_csv(path, rows, encoding="utf-8", **dialect):
    with Path(path).open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return Path(path)
