import io
from zipfile import ZipFile

import pytest

from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice.ingest.conversion import markdown_of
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


def text_of(kind, data):
    return markdown_of(Document("file:spec", "spec", kind, data))[0]


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("html", b"<p>10<sup>-7</sup>"),
        ("docx", docx(f"""<w:p>{run(10)}{run(-7, '<w:vertAlign w:val="superscript"/>')}</w:p>""")),
        ("pdf", pdf("BT /F 11 Tf 50 700 Td (10) Tj /F 7 Tf 4 Ts (-7) Tj ET")),
    ],
    ids=["html", "docx", "pdf"],
)
def test_a_power_does_not_become_another_number(kind, data):
    assert text_of(kind, data) == "10⁻⁷"


@pytest.mark.parametrize("matrix", ["0 1 -1 0", "1 0 0 1"])
def test_digits_on_their_line_are_no_power_whichever_way_it_runs(matrix):
    assert text_of("pdf", pdf(f"BT /F 11 Tf {matrix} 99 99 Tm (M30-15) Tj ET")) == "M30-15"


def test_values_under_a_cell_that_spans_rows_keep_their_column():
    def cell(text, merge=""):
        return f"<w:tc><w:tcPr>{merge}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"

    rows = cell("A", '<w:vMerge w:val="restart"/>') + cell(1), cell("", "<w:vMerge/>") + cell(2)
    word = docx("<w:tbl><w:tr>{}</w:tr><w:tr>{}</w:tr></w:tbl>".format(*rows))
    web = b"<table><tr><td rowspan=2>A<td>1<tr><td>2</table>"
    assert text_of("html", web).endswith("| A | 1 |\n|  | 2 |")
    assert text_of("docx", word) == text_of("html", web)


@pytest.mark.parametrize(
    "form",
    [
        "<h2><span>{ref}</span><span>{title}</span><a href=#x>¶</a></h2><p>{body}",
        "<h2><a href=https://example.org>{ref} {title}</a></h2><p hidden>No.<p>{body}",
        "<p><i>{ref} {title}</i><p>{body}</body></html>",
        "<table><tr><td><h2>{ref} {title}</h2><p>{body}</table>",
        "<tr><td>{ref}<td><b>{title}.</b> {body}",
        "<style>p.on{{display:block}} p{{display:none}}</style>"
        "<h2>{ref} {title}</h2><p>No.<p class=on>{body}",
        "<style>#x{{display:none}} p{{display:block}}</style>"
        "<h2>{ref} {title}</h2><p id=x>No.<p>{body}",
    ],
)
def test_a_web_page_gives_its_clauses_however_it_is_laid_out(form):
    page = "".join(form.format(ref=ref, title=t, body=body) for ref, (t, body) in CLAUSES.items())
    page = f"<table>{page}</table>" if form.startswith("<tr>") else page
    assert converted("html", page.encode())[0] == CLAUSES


def test_a_page_that_names_no_encoding_is_read_as_a_text_file_would_be():
    assert text_of("html", "<p>Béton Ø 5 – 3".encode("cp1252")) == "Béton Ø 5 – 3"


def test_a_table_of_numbers_stays_a_table():
    rows = "<tr><td>2.36<td>40<tr><td>4.75<td>60<tr><td>9.5<td>All must pass"
    assert "| 4.75 | 60 |" in text_of("html", f"<table>{rows}</table>".encode())


def test_words_that_look_like_markup_stay_words():
    assert text_of("markdown", b"Use the <template> given.") == "Use the &lt;template> given."
    assert list(converted("text", b"1.1 Steel\nTie the\n# 4 bars.\n1.2 Pipes\nLay.")[0]) == [
        *CLAUSES
    ]
