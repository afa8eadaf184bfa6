"""How each saving will be verified, and who stands behind it."""

from collections.abc import Iterator
from decimal import Decimal

from sluice.proposals.proposal import Proposal
from sluice.report.document import Block, Figure, Paragraph, Section, Table
from sluice.report.subject import KINDS, Subject, saving, title

_PROVEN = (
    "The policy asks for an SSH signature on each verdict, so the names on those given under it "
    "are proven. `sluice audit` checks them."
)
_CLAIMED = "The policy asks for no signatures, so each name is a claim that git does not prove."


def verification(subject: Subject) -> Iterator[Block]:
    if not subject.run.packaged:
        yield Paragraph("There is nothing to verify.")
    price = (
        "Ask the contractor for the build-up of each price. Only an agreed change to it counts."
        if subject.awarded
        else "When the bids are opened, compare the awarded amount of each line with its target."
    )
    usual = {
        "design": "Where no other way is given, compare the revised schedule and then the final "
        "account with the target, which is what the lines or their substitutes should come to.",
        "price": price,
    }
    for kind, name in KINDS.items():
        rows = [
            (subject.ref(p), title(p), p.verification, *_baseline_and_target(p))
            for p in subject.packaged(kind)
        ]
        if rows:
            headers = ("Ref", "Proposal", "How", "Scheduled", "Target")
            table = Table(headers, rows).without_empty_columns()
            yield Section(f"{name}, in {subject.currency}", [Paragraph(usual[kind]), table])


def _baseline_and_target(proposal: Proposal) -> tuple[Figure | None, Figure | None]:
    if not (proposal.lines and proposal.economics):
        return None, None
    before = sum((line.amount or 0 for line in proposal.lines), Decimal(0))
    fall = before - sum(proposal.economics.after.values())
    scale = proposal.judged.scale if proposal.judged else 1
    return Figure(before), Figure(max(before - round(fall * scale, 2), Decimal(0)))


def signoff(subject: Subject) -> Iterator[Block]:
    proposals = [p for ranked in subject.ranked.values() for p in ranked]
    judged = [(p, s) for p in proposals if (s := subject.standing(p)).state != "waiting"]
    when = "as it stands now" if subject.since else "as it stood when the run was recorded"
    yield Paragraph(f"{len(judged)} of {len(proposals)} proposals have a verdict, {when}.")
    rows = [
        (
            subject.ref(p),
            title(p),
            Figure(saving(p).nominal),
            f"{s.decision} by {s.by}",
            s.rationale,
        )
        for p, s in judged
    ]
    if rows:
        yield Table(("Ref", "Proposal", "In this run", "Verdict", "Rationale"), rows)
    if waiting := [p for p in proposals if subject.standing(p).state == "waiting"]:
        yield Paragraph(f"{subject.listed(waiting)}. Silence is not approval.", "Not judged:")
    yield Paragraph(_PROVEN if subject.signed else _CLAIMED, "Names.")
