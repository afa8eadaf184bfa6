"""How each saving will be verified, and who stands behind it."""

from collections.abc import Iterator
from decimal import Decimal

from sluice.proposals.proposal import Proposal
from sluice.report.document import Block, Figure, Paragraph, Section, Table
from sluice.report.subject import KINDS, Subject, amount, saving, scale, title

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
        "account with the target: what the lines or their substitutes should come to. Then take "
        "off what the change cost. Check yearly amounts against a full year's meters and accounts. "
        "A verdict that adjusts a saving sets no target for the lines.",
        "price": price,
    }
    for kind, name in KINDS.items():
        rows = [
            (subject.ref(p), title(p), p.verification, *_to_show(p)) for p in subject.packaged(kind)
        ]
        if rows:
            headers = ("Ref", "Proposal", "How", "Scheduled", "Target", subject.amount_name(kind))
            table = Table(headers, rows).without_empty_columns()
            yield Section(f"{name}, in {subject.currency}", [Paragraph(usual[kind]), table])


def _to_show(proposal: Proposal) -> tuple[Figure | None, Figure | None, Figure]:
    net, economics = Figure(saving(proposal).nominal), proposal.economics
    if not (proposal.lines and economics):
        return None, None, net
    target = None if scale(proposal) != 1 else Figure(sum(economics.after.values(), Decimal(0)))
    return Figure(amount(proposal.lines)), target, net


def signoff(subject: Subject) -> Iterator[Block]:
    proposals = [p for ranked in subject.ranked.values() for p in ranked]
    judged = [p for p in proposals if subject.standing(p).state != "waiting"]
    when = "as it stands now" if subject.since else "as it stood when the run was recorded"
    yield Paragraph(
        f"This is the sign-off {when}. Proposals in the register with a verdict: "
        f"{len(judged)} of {len(proposals)}."
    )
    rejected = [p for p in subject.run.proposals.values() if p.judged and p.id not in subject.refs]
    rows = [
        (subject.ref(p) if p.id in subject.refs else "", title(p), str(said), said.rationale)
        for p in (*judged, *rejected)
        if (said := subject.standing(p))
    ]
    if rows:
        yield Table(("Ref", "Proposal", "Verdict", "Rationale"), rows)
    if waiting := [p for p in proposals if subject.standing(p).state == "waiting"]:
        yield Paragraph(f"{subject.listed(waiting)}. Silence is not approval.", "Not judged:")
    yield Paragraph(_PROVEN if subject.signed else _CLAIMED, "Names.")
    roles = ("Prepared by", "Checked by", "Approved for the owner")
    yield Table(
        ("For a printed copy", "Name", "Date", "Signature"), [(r, "", "", "") for r in roles]
    )
