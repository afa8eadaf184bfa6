"""The report as one HTML file, with no script and nothing to fetch."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sluice.report.document import Document, Figure, exact, words
from sluice.report.scales import Scale, histogram

TEMPLATES = Path(__file__).with_name("templates")


def environment(*folders: Path) -> Environment:
    """The report's templates, under any in `folders`. All text is escaped."""
    templates = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(Scale=Scale, histogram=histogram, Figure=Figure, exact=exact)
    templates.filters.update(kind=lambda value: type(value).__name__, words=words)
    return templates


@cache
def style() -> str:
    return (TEMPLATES / "report.css").read_text(encoding="utf-8")


def style_source() -> str:
    """How a content security policy names the style sheet."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(style().encode()).digest()).decode()}'"


_own = cache(environment)


def write(report: Document) -> str:
    page = _own().get_template("report.html")
    return page.render(report=report, style=Markup(style()), style_source=style_source())
