"""The account of one file's import, in Markdown."""

from collections.abc import Sequence

from okf_tools.bundle import Bundle
from okf_tools.concepts import Concept
from sluice.markup import escape
from sluice.tables import PriceFile, Schedule, Skipped
from sluice.tables.reconciliation import reasons
from sluice_gate.layout import FORMAT, require_format

_MOST_LISTED = 2000


def earlier(bundle: Bundle, path: str) -> Concept:
    """The page that the last import left, or an empty one."""
    page = bundle.concept(path) or Concept(path, {}, "")
    require_format(page.meta.get("format", FORMAT), path)
    return page


def account(file: Schedule | PriceFile, level: str) -> str:
    """`level` is the marks of the account's headings, such as ##."""
    report = file.reconciliation
    blocks = [
        f"- File: {escape(file.source)}\n- SHA-256: `{file.sha256}`\n"
        f"- Flags: {escape(file.choices.flags) or 'none'}",
        f"{level} Reconciliation",
        report.sentence,
        "\n".join(f"- {escape(warning)}" for warning in report.warnings[:_MOST_LISTED]),
        _more(report.warnings),
        f"The flags left out {report.filtered:,} other rows." if report.filtered else "",
    ]
    if file.skipped:
        table = ["| Sheet | Row | Why | Text | Amount |", "|---|--:|---|---|--:|"]
        table += map(_row, file.skipped[:_MOST_LISTED])
        summary = f"{escape(reasons(file.skipped).capitalize())}."
        blocks += [f"{level} Skipped rows", summary, "\n".join(table), _more(file.skipped)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _row(skipped: Skipped) -> str:
    amount = "" if skipped.amount is None else f"{skipped.amount:,}"
    cells = skipped.sheet, str(skipped.row or ""), skipped.reason, skipped.text[:120]
    return f"| {' | '.join(map(escape, cells))} | {amount} |"


def _more(listed: Sequence[object]) -> str:
    more = len(listed) - _MOST_LISTED
    return f"And {more:,} more, which `--dry-run --json` lists." if more > 0 else ""
