"""The report as Markdown, which every run stores."""

from okf_tools.git import Repo
from sluice.markup import escape
from sluice.runs.artefacts import Run


def render(repo: Repo, run: Run) -> str:
    lines = [f"# {escape(run.record.project)}: cost report, run {escape(run.id)}", ""]
    for label, total in (
        ("Design savings", run.package.design),
        ("Price findings", run.package.price),
    ):
        lines.append(f"- {label}: {total.nominal:,} {run.record.currency} (P10 {total.p10:,})")
    lines += ["", "| Proposal | Outcome | Saving | Reason |", "|---|---|--:|---|"]
    for p in run.proposals.values():
        saving = f"{p.saving.nominal:,}" if p.saving else ""
        lines.append(f"| {escape(p.text)} | {p.outcome} | {saving} | {escape(p.reason or '')} |")
    return "\n".join(lines) + "\n"
