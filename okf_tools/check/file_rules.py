"""Rules for the structure of one file. Each docstring is the rule's public description."""

from itertools import pairwise

from okf_tools import markdown, trust
from okf_tools.check.findings import InFile, shown
from okf_tools.check.page import Page
from okf_tools.concepts import MAX_BYTES
from okf_tools.frontmatter import DuplicateKey, FrontmatterError


def too_large(page: Page) -> InFile:
    """A Markdown file is at most 32 MB."""
    if page.is_too_large:
        yield 1, f"The file is over {MAX_BYTES >> 20} MB, so it was not read. Split it."


def not_utf8(page: Page) -> InFile:
    """A Markdown file is UTF-8."""
    if isinstance(error := page.error, UnicodeDecodeError):
        line = error.object.count(b"\n", 0, error.start) + 1
        yield line, "The file is not UTF-8. Save it as UTF-8."


def bad_frontmatter(page: Page) -> InFile:
    """Frontmatter is a closed block that holds one YAML mapping."""
    if type(error := page.error) is FrontmatterError:
        yield error.line, f"{error.problem[0].upper()}{error.problem[1:]}."


def duplicate_key(page: Page) -> InFile:
    """No mapping has the same key twice."""
    if isinstance(error := page.error, DuplicateKey):
        yield error.line, f"{error.problem}."


def missing_type(page: Page) -> InFile:
    """A concept has a `type`."""
    if page.kind != "concept" or page.error or page.is_too_large:
        return
    kind = page.meta.get("type")
    if page.document.meta is None:
        yield 1, "The file has no frontmatter. Start it with three lines: ---, `type: Note`, ---."
    elif isinstance(kind, list | dict | bool):
        yield page.line(("type",)), "`type` is not text. Give one name, such as `type: Note`."
    elif kind is None or not str(kind).strip():
        yield page.line(("type",)), "The frontmatter has no `type`. Add one, such as `type: Note`."


def index_frontmatter(page: Page) -> InFile:
    """Only the root `index.md` has frontmatter."""
    if page.kind == "index" and page.document.meta is not None:
        yield 1, "Only the root index may have frontmatter. Remove it, or rename the file."


def log_frontmatter(page: Page) -> InFile:
    """`log.md` has no frontmatter."""
    if page.kind == "log" and page.document.meta is not None:
        yield 1, "A log has no frontmatter. Remove it, or rename the file."


def bad_log_date(page: Page) -> InFile:
    """Each second-level heading of `log.md` starts with a date, as YYYY-MM-DD."""
    for heading in _log_days(page):
        if not trust.instant(heading.text[:10]):
            yield heading.line, f"{shown(heading.text)} is not a date. Write it as YYYY-MM-DD."


def log_order(page: Page) -> InFile:
    """`log.md` has its newest date first."""
    days = [(h.text[:10], h.line) for h in _log_days(page) if trust.instant(h.text[:10])]
    for (above, _), (day, line) in pairwise(days):
        if day > above:
            yield line, f"{day} stands below {above}. Put the newest date first."


def unknown_version(page: Page) -> InFile:
    """`okf_version` is 0.1, 0.2 or 0.3."""
    declared = page.meta.get("okf_version") if page.kind == "root index" else None
    if declared is not None and str(declared) not in trust.VERSIONS:
        problem = f"OKF {shown(declared)} is not known, so {page.version} was used"
        yield page.line(("okf_version",)), f"{problem}. Declare one of {', '.join(trust.VERSIONS)}."


def undefined_reference(page: Page) -> InFile:
    """Each `[text][label]` has a definition."""
    for label, line in markdown.undefined_references(page.document.body, page.document.body_line):
        yield line, f"The link label {shown(label)} is not defined. Add a line `[label]: target`."


def undefined_footnote(page: Page) -> InFile:
    """Each footnote that is cited has a definition."""
    for label, line, defined in page.footnotes:
        if not defined:
            yield line, f"The footnote {shown(label)} is not defined. Add a line `[^label]: text`."


def _log_days(page: Page) -> list[markdown.Heading]:
    return [h for h in page.outline.headings if h.level == 2] if page.kind == "log" else []
