"""How each saving will be verified, and who stands behind it."""

from collections.abc import Iterator
from decimal import Decimal

from sluice.proposals.measure import Change
from sluice.proposals.proposal import Proposal
from sluice.report.adjustment import targets
from sluice.report.document import Block, Cell, Figure, Paragraph, Section, Table
from sluice.report.subject import KINDS, Subject, amount, saving, title

_PROVEN = (
    "The policy asks for an SSH signature on each verdict, so the names on those given under it "
    "are proven."
)
_CLAIMED = "The policy asks for no signatures, so each name is a claim, and is not proven."
_HOW = {
    "reduce": "Compare the quantity in the revised design, then that paid for, with the schedule.",
    "remove": "Check that the line is in neither the revised design nor the final account.",
    "substitute": "Compare the substitute's agreed price and paid quantity with the target.",
    "reprice": "When the bids are opened, compare the awarded amount with the target.",
}
_AFTER_AWARD = "Ask the contractor for the build-up of the price. Only an agreed change counts."
_TARGET = (
    "The target is what the lines or their substitutes must come to for the net amount, with "
    "every other amount as on the sheet. For an adjusted saving it follows from the verdict's "
    "figure. Where the lines alone cannot show the saving, the net amount is the target."
)


def verification(subject: Subject) -> Iterator[Block]:
    yield Paragraph(_TARGET if subject.run.packaged else "There is nothing to verify.")
    for kind, name in KINDS.items():
        rows = [
            (subject.ref(p), title(p), _how(subject, p), *_to_show(subject, p))
            for p in subject.packaged(kind)
        ]
        if rows:
            headers = ("Ref", "Proposal", "How", "Scheduled", "Target", subject.amount_name(kind))
            table = Table(headers, rows).without_empty_columns()
            yield Section(f"{name}, in {subject.currency}", [table])


def _how(subject: Subject, proposal: Proposal) -> str:
    usual = dict.fromkeys(_usual(subject, change) for change in proposal.changes)
    return proposal.verification or " ".join(usual)


def _usual(subject: Subject, change: Change) -> str:
    if change.line:
        return _AFTER_AWARD if change.lever == "reprice" and subject.awarded else _HOW[change.lever]
    assert change.range
    what = f"{Figure(change.range.likely)} {'spent' if change.effect == 'cost' else 'saved'}"
    what += f" on {change.target}" * bool(change.target)
    if change.lever == "recur":
        return f"Check the yearly {what} against a full year's meters and accounts."
    return f"Check the {what} against the invoices."


def _to_show(subject: Subject, proposal: Proposal) -> tuple[Cell, Cell, Figure]:
    after = targets(subject, proposal)
    return (
        Figure(amount(proposal.lines)) if proposal.lines else None,
        Figure(sum(after.values(), Decimal(0))) if after else "The net",
        Figure(saving(proposal).nominal),
    )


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
