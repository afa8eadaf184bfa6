"""Shows a run or a proposal on the terminal."""

from typing import TYPE_CHECKING

from sluice.cli.terminal import say, table

if TYPE_CHECKING:
    from sluice.proposals.proposal import Proposal
    from sluice.runs.artefacts import Row, Run
    from sluice.runs.recording import Recorded
    from sluice.validator.totals import Total

_HEADERS = ("Id", "Proposal", "Lines", "Clause", "Saving", "P10", "P90", "Note")
_KINDS = {"design": "Design savings", "price": "Price findings"}


def show_run(recorded: Recorded, where: str = "") -> None:
    """`where` is the bundle's folder, if the user is not in it."""
    run = recorded.run
    say(f"Run {run.id} of {run.record.project}, proposed by {run.record.proposer}.")
    for kind, heading in _KINDS.items():
        found = [p for p in run.proposals.values() if p.kind == kind and p.outcome == "validated"]
        found.sort(key=lambda p: (p.id not in run.packaged, -p.saving.nominal if p.saving else 0))
        if found:
            say(f"\n{heading} ({run.record.currency})")
            table(_HEADERS, (_cells(proposal, run) for proposal in found), right=_HEADERS[4:7])
            say(_total(getattr(run.package, kind)))
            for id_ in (p.id for p in found if p.id in run.package.left_out):
                say(f"Left out: {id_[:7]}. {run.package.left_out[id_]}")
    if others := [row for row in run.coverage.rows if _why_not(row, run)]:
        say("\nNot put forward")
        rows = ((r.approach, _outcome(r), _why_not(r, run)) for r in others)
        table(("Approach", "Outcome", "Why"), rows)
    if not run.coverage.rows:
        say("No method fits a line of the schedule, and no price stands out. Try --mandate FILE.")
    say()
    for note in _notes(run):
        say(note)
    prefix = f"sluice -C {where}" if where else "sluice"
    say(f"Report: {prefix} report {run.id}   (runs/{run.id}/report.md on the branch output)")
    if recorded.branch:
        say(f"Next:   {prefix} review {run.id}   (or edit verdicts/ on {recorded.branch})")


def show_proposal(proposal: Proposal, currency: str) -> None:
    from sluice.proposals.wording import describe

    say(f"{proposal.outcome.capitalize()}: {proposal.reason or proposal.text}\n")
    lines = {line.line: line for line in proposal.lines}
    for change in proposal.changes:
        say(f"  {describe(change, lines, currency)}")
    if clause := proposal.requirement:
        say(f"  {clause.ref or clause.path}: “{clause.quote}”")
    if (saving := proposal.saving) and proposal.economics:
        say(f"  Net saving {saving.nominal:,} {currency} (P10 {saving.p10:,}, P90 {saving.p90:,}).")
        say(f"  Chance of a loss {proposal.economics.chance_of_loss:.0%}.")
    say("\n" + ", ".join(f"{judge}: {ruling.result}" for judge, ruling in proposal.judgements))


def _cells(proposal: Proposal, run: Run) -> tuple[str, ...]:
    assert proposal.saving
    lines = [line.line for line in proposal.lines]
    figures = (proposal.saving.nominal, proposal.saving.p10, proposal.saving.p90)
    notes = {
        "approved": proposal.judged and proposal.judged.human,
        "approved by a persona": proposal.judged and not proposal.judged.human,
        "assumed": proposal.assumed,
        "left out": proposal.id not in run.packaged,
    }
    return (
        proposal.id[:7],
        proposal.text if proposal.kind == "design" else proposal.lines[0].description,
        ", ".join(lines) if len(lines) <= 3 else f"{lines[0]} and {len(lines) - 1} more",
        proposal.requirement.ref if proposal.requirement else "",
        *(f"{figure:,.0f}" for figure in figures),
        ", ".join(note for note, holds in notes.items() if holds),
    )


def _total(total: Total) -> str:
    assumed = f", of which {total.assumed:,.0f} rests on assumed ranges" if total.assumed else ""
    return f"Together: {total.nominal:,.0f} (P10 {total.p10:,.0f}, P90 {total.p90:,.0f}){assumed}."


def _outcome(row: Row) -> str:
    return row.outcome if row.outcome and row.reason else row.status


def _why_not(row: Row, run: Run) -> str:
    if row.status == "same measure" and row.proposal and not row.reason:
        return f"It comes to the same measure as {run.proposals[row.proposal].approach}."
    proposal = run.proposals.get(row.proposal or "")
    if proposal and proposal.candidates:
        return f"{row.reason} The nearest: {proposal.candidates[0]}."
    return row.reason or ("" if proposal else row.text)


def _notes(run: Run) -> list[str]:
    recall, notes = run.record.recall, list(run.record.lacks)
    if recall.verdicts:
        notes.append(f"Earlier verdicts recalled: {recall.verdicts}.")
    if recall.unkeyed:
        notes.append(f"Verdicts that match no proposal: {', '.join(recall.unkeyed)}.")
    notes += [f"Skipped {name} in the inbox: {why}" for name, why in recall.inbox_skipped.items()]
    if run.record.tokens:
        notes.append(f"Tokens: {run.record.tokens:,}.")
    return notes
