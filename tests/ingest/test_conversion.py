import io
from zipfile import ZipFile

import pytest

from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice.ingest.document import Document
from sluice.ingest.pages import pages_of

CLAUSES = {"1.1": ("Scope", "Béton shall be cured."), "1.2": ("Pipes", "Pipes shall be laid.")}


def converted(kind, data):
    pages = pages_of(Document("file:spec", "spec", kind, data))
    concepts = [Concept.parse(*page) for page in pages.files.items()]
    clauses = {c.text("ref"): (c.title, c.body.strip()) for c in concepts if c.text("ref")}
    return clauses, " ".join(held.what for _, held in pages.held)


def docx(body):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, text in enumerate(["%1", "%1.%2"])
    )
    parts = {
        "document": f"<w:body>{body}</w:body>",
        "numbering": f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        "styles": '<w:style w:type="paragraph" w:styleId="Clause"><w:name w:val="Clause"/>'
        '<w:pPr><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:type="character" w:styleId="Note"><w:name w:val="Note"/>'
        "<w:rPr><w:vanish/></w:rPr></w:style>",
    }
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {space}>{xml}</w:{name}>")
    return file.getvalue()


def pdf(content):
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    file, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{text}\nendobj\n"
    trailer = f"trailer<</Size 6/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF"
    return (file + table + trailer).encode("cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_windows_saved_it(encoding):
    text = "".join(f"{ref} {title}\r\n{body}\r\n" for ref, (title, body) in CLAUSES.items())
    assert converted("text", text.encode(encoding)) == (CLAUSES, "")


def test_html_gives_what_a_browser_shows():
    page = """<html><head><meta charset="windows-1252"><style>.x, .y {display: none}
        @media print { p {display: none} } h2 {background: navy; color: #fff}</style></head>
        <body><nav>Home</nav><h2>1.1 Scope</h2><p>Béton shall be <a href="c.html">cured</a>.</p>
        <p class="y">one</p><p style="color:white">two</p><!-- three --><p hidden>four</p>
        <h2>1.2 Pipes</h2><p>Pipes shall be laid.<img src="pipe.png"></p></body></html>"""
    assert converted("html", page.encode("cp1252")) == (CLAUSES, "three one two four")


def test_word_gives_its_automatic_numbers_and_not_its_hidden_runs():
    def run(text, style=""):
        return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"

    heading = '<w:pPr><w:pStyle w:val="Clause"/></w:pPr>'
    body = "".join(
        f"<w:p>{heading}{run(title)}</w:p><w:p>{run(text)}</w:p>"
        for title, text in CLAUSES.values()
    )
    styles = (
        "<w:vanish/>",
        '<w:color w:val="FFFFFF"/>',
        '<w:sz w:val="2"/>',
        '<w:rStyle w:val="Note"/>',
    )
    body += "".join(f"<w:p>{run(at, style)}</w:p>" for at, style in enumerate(styles))
    assert converted("docx", docx(body)) == (CLAUSES, "0 1 2 3")


def test_a_pdf_gives_what_its_page_shows():
    def line(text, y, style="", size=11):
        return f"q {style} BT /F {size} Tf 50 {y} Td ({text}) Tj ET Q\n"

    page = "q 0 0 0.5 rg 40 690 300 30 re f Q\n" + line("1.1 Scope", 700, "1 g")
    page += line("Béton shall be cured.", 670) + line("1.2 Pipes", 640)
    page += line("Pipes shall be laid.", 610) + line("one", 500, "1 g") + line("two", 480, "3 Tr")
    page += line("three", 460, size=0.5) + line("four", 2000)
    clauses, held = converted("pdf", pdf(page))
    assert (clauses, held.split()) == (CLAUSES, ["one", "two", "three", "four"])


@pytest.mark.parametrize(
    ("kind", "data", "message"),
    [
        ("pdf", b"not a PDF", "cannot be read as pdf"),
        ("docx", b"not a Word file", "cannot be read as docx"),
        ("text", b"\0\1\2\3" * 9, "cannot be read as text"),
        ("pdf", pdf(""), "run OCR"),
    ],
    ids=["pdf", "docx", "text", "scan"],
)
def test_a_file_without_readable_text_is_named(kind, data, message):
    with pytest.raises(BadInput, match=f"file:spec.*{message}"):
        converted(kind, data)
