"""A verdict that adjusts a saving gives only a net figure. This is what it means for the lines."""

from decimal import Decimal

from sluice.proposals.proposal import Proposal
from sluice.report.document import Figure, Paragraph, share
from sluice.report.subject import Subject, amount, saving, scale
from sluice.validator.economics import nominal


def targets(subject: Subject, proposal: Proposal) -> dict[str, Decimal]:
    """What each line must come to for the net saving, with every other amount as proposed.

    Empty where no change in the lines alone gives that saving.
    """
    economics = proposal.economics
    if not economics or scale(proposal) == 1:
        return economics.after if economics else {}
    falls = {line.line: amount([line]) - economics.after[line.line] for line in proposal.lines}
    fall, wanted = sum(falls.values()), saving(proposal).nominal - economics.later
    kept = economics.owner_share / 100 if wanted > 0 else 1
    if not (fall > 0 and kept):
        return {}
    factor = 1 + (wanted / kept - (economics.gross - economics.costs)) / fall
    money = subject.run.record.terms.money
    after = {at.line: money.round(amount([at]) - factor * falls[at.line]) for at in proposal.lines}
    return after if factor > 0 and min(after.values()) >= 0 else {}


def explanation(subject: Subject, proposal: Proposal) -> Paragraph:
    assert proposal.judged
    assert proposal.economics
    text = (
        f"The verdict of {proposal.judged.by}, quoted below, gives a net figure and no new "
        f"quantities. It takes the saving from {Figure(nominal(proposal.economics))} to "
        f"{Figure(saving(proposal).nominal)}, and P10 and P90 in proportion."
    )
    if after := targets(subject, proposal):
        whole = amount(proposal.lines)
        needed, proposed = (whole - sum(at.values()) for at in (after, proposal.economics.after))
        text += (
            f" With all else as proposed, that needs the lines to fall by {Figure(needed)} "
            f"({share(needed, whole)}), not {Figure(proposed)} ({share(proposed, whole)})."
        )
    return Paragraph(text, "Adjusted.")
