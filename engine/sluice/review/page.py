"""The draft that an expert reads and fills in."""

from collections.abc import Iterator
from urllib.parse import quote

from okf_tools.frontmatter import inline
from sluice.markup import escape
from sluice.proposals.measure import Change, Citation
from sluice.proposals.proposal import Proposal
from sluice.proposals.wording import amount, describe, number
from sluice_gate.layout import FORMAT
from sluice_gate.verdict import CATEGORIES, FIGURES
from sluice_gate.wording import INSTRUCTIONS

_FRONTMATTER = """\
---
type: Verdict
title:{title}

# Fill in these two, then say why under the last heading.
decision: pending
reviewer:

# Only with an adjustment.
adjusted_saving:
# Only with a rejection, and optional.
category:

# These tie the verdict to the proposal's figures. Leave them as they are.
format:{format}
proposal:{proposal}
run:{run}
run_commit:{run_commit}
digest:{digest}
replaces:{replaces}
currency:{currency}
saving:{saving}
---"""
_FIGURES = {
    "nominal": "Nominal, with every range at its likely value",
    "p10": "P10, which it beats nine times in ten",
    "p50": "P50, which it beats half the time",
    "p90": "P90, which it beats one time in ten",
}
_KINDS = {
    "design": "A design proposal: something else is built.",
    "price": "A price finding: the same item, priced above its history. Before award that is "
    "budget to release; after award, a question to ask.",
}
_BASES = {
    "history": "*From earlier prices.*",
    "method": "*From the method.*",
    "expert": "*Stated by an expert.*",
    "assumed": "**Assumed.**",
}


def draft(
    proposal: Proposal, page: str, run: str, run_commit: str, currency: str, replaces: str
) -> str:
    """A page between the fields to fill in and the heading to write under."""
    saving = {name: f"{getattr(proposal.saving, name):f}" for name in FIGURES}
    fields = {
        "title": " ".join(proposal.text.split()),
        "format": FORMAT,
        "proposal": proposal.id,
        "run": run,
        "run_commit": run_commit,
        "digest": proposal.digest,
        "replaces": replaces,
        "currency": currency,
        "saving": saving,
    }
    top = _FRONTMATTER.format_map({key: f" {inline(v)}" if v else "" for key, v in fields.items()})
    return f"{top}\n\n{page}\n## Rationale\n\n"


def page(proposal: Proposal, run: str, currency: str) -> str:
    """The run stores this, so that the gate can hold a verdict to it however it is worded later."""
    blocks = [
        f"# Proposal: {escape(proposal.text)}",
        f"{_KINDS[proposal.kind]} Proposed by {escape(proposal.proposer)} in run {escape(run)}.",
        *_saving(proposal, currency),
        *_changes(proposal, currency),
        *_requirements(proposal),
        *_cautions(proposal),
        *_instructions(proposal),
    ]
    return "\n\n".join(blocks) + "\n"


def _table(header: str, alignment: str, rows: list[list[str]]) -> str:
    return "\n".join([f"| {header} |", alignment, *(f"| {' | '.join(row)} |" for row in rows)])


def _saving(proposal: Proposal, currency: str) -> Iterator[str]:
    yield "## The saving"
    rows = [[label, f"{getattr(proposal.saving, name):,f}"] for name, label in _FIGURES.items()]
    yield _table(f"Net saving to the owner | {currency}", "|---|--:|", rows)
    if figures := proposal.economics:
        parts = [
            (figures.costs, "less {} to be spent"),
            (max(figures.later, 0), "plus {} in later years, at present value"),
            (max(-figures.later, 0), "less {} in later years, at present value"),
            (figures.shared, "less {} that is not the owner's"),
        ]
        if net := [words.format(f"{value:,}") for value, words in parts if value]:
            yield f"The nominal figure is {figures.gross:,} gross, {', '.join(net)}."
        if figures.chance_of_loss:
            yield f"The chance of a loss is {figures.chance_of_loss:.1%}."


def _changes(proposal: Proposal, currency: str) -> Iterator[str]:
    lines = {line.line: line for line in proposal.lines}
    after = proposal.economics.after if proposal.economics else {}
    yield "## What changes"
    yield "\n".join(
        f"- {escape(describe(change, lines, currency))} {_basis(change)}".rstrip()
        for change in proposal.changes
    )
    if lines:
        rows = [
            [
                *map(escape, (line.line, line.code, line.description)),
                "" if line.quantity is None else escape(f"{number(line.quantity)} {line.unit}"),
                *(
                    "" if value is None else amount(value)
                    for value in (line.unit_price, line.amount, after.get(line.line))
                ),
            ]
            for line in proposal.lines
        ]
        header = "Line | Code | Description | Quantity | Unit price | Amount | After"
        yield _table(header, "|---|---|---|--:|--:|--:|--:|", rows)
    sources = (change.range.source for change in proposal.changes if change.range)
    yield from (escape(source) for source in dict.fromkeys(sources) if source)
    if proposal.method:
        yield f"It applies the method {_link(proposal.method, proposal.method)}."


def _basis(change: Change) -> str:
    return _BASES[change.range.basis] if change.range else ""


def _link(text: str, path: str) -> str:
    return f"[{escape(text)}](../{quote(path)})"


def _requirements(proposal: Proposal) -> Iterator[str]:
    cited: list[Citation] = [*filter(None, [proposal.requirement]), *proposal.further_requirements]
    if cited:
        yield "## The clause to check it against"
    for clause in cited:
        yield _link(f"{clause.ref} {clause.title}".strip() or clause.path, clause.path) + " says:"
        yield f"> {escape(clause.quote)}"
    for waiver in proposal.waivers:
        yield escape(f"{waiver.author} has relaxed {waiver.requirement}: {waiver.text}")


def _cautions(proposal: Proposal) -> Iterator[str]:
    checker = proposal.judgements.checker
    points = {
        "Drawbacks": proposal.drawbacks,
        "How to tell that it was saved": proposal.verification,
        "The checker": (checker.result == "passed" and checker.reason) or "",
        "It cannot go with": ", ".join(proposal.excludes),
        "It needs": ", ".join(proposal.requires),
    } | {f"A note from {note.author} in {note.path}": note.text for note in proposal.notes}
    if any(points.values()):
        yield "## To weigh"
        yield "\n".join(f"- **{escape(name)}:** {escape(t)}" for name, t in points.items() if t)


def _instructions(proposal: Proposal) -> Iterator[str]:
    assert proposal.saving
    yield INSTRUCTIONS
    yield "Set `reviewer` at the top to your e-mail address, and `decision` to one of these."
    rows = [
        ["`approved`", "You stand behind the measure and its figures."],
        [
            "`approved_with_adjustment`",
            "You expect another saving. Put it in `adjusted_saving`, above zero and at most the "
            "P90.",
        ],
        ["`rejected`", f"You may give a `category`: {', '.join(f'`{c}`' for c in CATEGORIES)}."],
    ]
    yield _table("Decision | When", "|---|---|", rows)
    yield (
        "Say why under the last heading, since later runs learn from it, and commit. Or run "
        f'`sluice decide {proposal.id} DECISION --rationale "..."`.'
    )
