"""The report in each of its formats."""

from dataclasses import dataclass
from importlib import import_module

from sluice.report.contents import document
from sluice.report.subject import Subject


@dataclass(frozen=True)
class Format:
    writer: str
    """A module with `write(document)`, imported only when it is asked for."""
    media_type: str


FORMATS = {
    "md": Format("markdown", "text/markdown; charset=utf-8"),
    "html": Format("html", "text/html; charset=utf-8"),
    "xlsx": Format("workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


def written(subject: Subject, form: str) -> bytes:
    content = import_module(f"sluice.report.{FORMATS[form].writer}").write(document(subject))
    return content.encode() if isinstance(content, str) else bytes(content)
