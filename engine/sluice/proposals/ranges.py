"""Puts a range on each change: from an expert, the history or a method. Never from a model."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from sluice.knowledge.feedback import Feedback
from sluice.knowledge.methods import Method
from sluice.knowledge.wiki import Wiki
from sluice.proposals.approach import StatedChange
from sluice.proposals.measure import AMOUNT_LEVERS, Change, Learned, Range, Stated
from sluice.validator.cashflow import HUNDRED, Cashflow
from sluice_gate.schedule import Line

ASSUMED_CUT = Range(
    low=2,
    likely=5,
    high=10,
    basis="assumed",
    source="No method in the bundle covers this, so a small cut is assumed. State `percent`.",
)
_NUMBER = r"(\d{1,3}(?:\.\d{1,3})?)"
_BY_PERCENT = re.compile(
    rf"\bby (?:about |some )?(?:{_NUMBER} ?%? ?(?:to|-|–) ?)?{_NUMBER} ?(?:%|per ?cent)",
    re.IGNORECASE,
)
_CUTS = re.compile(r"\W*(?:cut|reduce|lower|decrease|trim|shorten|thin|narrow)\b", re.IGNORECASE)
_FROM_TO = re.compile(r"\bfrom \d.{0,30} to \d|\d ?(?:%|per ?cent)", re.IGNORECASE)
_ALL = Range(low=100, likely=100, high=100, basis="expert", source="The whole line.")


def line_of(stated: StatedChange, wiki: Wiki) -> str | None:
    """The line that a change names. A code names one only where no other line has it."""
    if stated.line or not stated.code:
        return stated.line
    found = [line.line for line in wiki.schedule.values() if line.code == stated.code]
    return found[0] if len(found) == 1 else None


def by_expert(values: Sequence[Decimal], source: str = "Stated with the approach.") -> Range:
    low, likely, high = values
    return Range(low=low, likely=likely, high=high, basis="expert", source=source)


def percent_in(text: str) -> tuple[Decimal, ...] | None:
    """The cut that an approach's own words give, as in "Cut the excavation by 10 to 20%"."""
    found = _BY_PERCENT.findall(text)
    # To raise the recycled content by 10% is not to cut the line by 10%.
    if len(found) != 1 or not _CUTS.match(text):
        return None
    ends = [Decimal(end) for end in found[0] if end]
    return min(ends), sum(ends) / Decimal(len(ends)), max(ends)


def apart_from_words(cut: Range, text: str) -> Range:
    """A reader who sees "from 10 to 9 inches" in the title must not take the range to be that."""
    if not _FROM_TO.search(text):
        return cut
    return cut.replace(source=f"{cut.source} The figures in the approach's words were not used.")


def resolve(stated: StatedChange, cut: Range, wiki: Wiki) -> Change:
    """`cut` is the range of a `reduce` that states none."""
    if stated.lever in AMOUNT_LEVERS:
        return _amount(stated)
    said = Stated(code=stated.code, quantity=stated.quantity, unit_price=stated.unit_price)
    change = Change(lever=stated.lever, line=line_of(stated, wiki), stated=said)
    line = wiki.schedule.get(change.line or "")
    if stated.lever == "remove":
        return change.replace(range=_ALL)
    if stated.lever == "reduce":
        return change.replace(range=by_expert(stated.percent) if stated.percent else cut)
    if line and stated.lever == "substitute":
        change = _substitution(change, stated, line, wiki)
    elif line and (found := wiki.prices.reprice(line, wiki.project.stage, wiki.project.id)):
        change = found.replace(stated=said)
    return change.replace(range=by_expert(stated.price)) if stated.price else change


def _amount(stated: StatedChange) -> Change:
    yearly = stated.lever == "recur"
    return Change(
        lever=stated.lever,
        target=stated.label or "",
        range=by_expert(stated.cost or stated.saving or ()),
        effect="cost" if stated.cost else "saving",
        account=stated.account or ("operating" if yearly else "investment"),
        year=int(yearly) if stated.year is None else stated.year,
        years=stated.years,
        escalation=stated.escalation or (),
    )


def _substitution(change: Change, stated: StatedChange, line: Line, wiki: Wiki) -> Change:
    name, factor = stated.item or "", stated.factor or Decimal(1)
    change = change.replace(target=name, factor=factor, part=stated.part or HUNDRED)
    wanted = name.casefold()
    item = next(
        (i for i in wiki.prices.items() if wanted in (i.code.casefold(), i.description.casefold())),
        None,
    )
    if not (name and item and line.quantity):
        return change
    # Only a stated factor lets the substitute be measured in another unit.
    unit = item.unit if stated.factor else line.unit
    value, evidence = wiki.prices.price_of(
        item.code or item.description, unit, line.quantity * factor, wiki.project.id
    ) or (
        None,
        None,
    )
    description = "" if wanted == item.description.casefold() else item.description
    return change.replace(range=value, evidence=evidence, target_description=description)


def corrected(change: Change, correction: Feedback) -> Change:
    """The change with an expert's number in place of its own, if the number is of its kind."""
    numbers = {
        "reduce": correction.percent,
        "substitute": correction.price,
        "reprice": correction.price,
    }
    values = numbers.get(change.lever)
    source = f"Corrected by {correction.by} in {correction.path}."
    return change.replace(range=by_expert(values, source)) if values else change


def shifted(method: Method, learned: Learned | None) -> Range:
    """A method's range as earlier results have moved it, within its cap."""
    value = method.percent or ASSUMED_CUT
    if learned is None:
        return value
    low, likely, high = (
        min(round(end * learned.factor, 2), HUNDRED if method.cap is None else method.cap)
        for end in (value.low, value.likely, value.high)
    )
    moved = f"Moved by {learned.factor - 1:+.0%} after verdicts {', '.join(learned.verdicts)}."
    return value.replace(low=low, likely=likely, high=high, source=f"{value.source} {moved}")


def method_costs(method: Method, changes: Sequence[Change], wiki: Wiki) -> list[Change]:
    """What a method says must be spent, now and each year, for what its lines fall by."""
    if not all(change.range and change.line in wiki.schedule for change in changes):
        return []
    flow = Cashflow(changes, wiki.schedule, wiki.project, HUNDRED)
    saved = sum(
        flow.amounts[line] * part for line, part in flow.saved(flow.likely, Decimal).items()
    )

    def of_saved(percent: Range) -> Range:
        ends = (percent.low, percent.likely, percent.high)
        low, likely, high = sorted(wiki.project.money.round(saved * end / HUNDRED) for end in ends)
        return percent.replace(low=low, likely=likely, high=high)

    costs = []
    if method.offset and saved > 0:
        costs.append(Change(lever="add", target="making the change", range=of_saved(method.offset)))
    if method.yearly and saved > 0:
        value = of_saved(method.yearly)
        effect: Literal["cost", "saving"] = "saving" if value.likely >= 0 else "cost"
        if effect == "cost":
            value = value.replace(low=-value.high, likely=-value.likely, high=-value.low)
        yearly = Change(
            lever="recur", target="upkeep and operation", range=value, effect=effect, year=1
        )
        costs.append(yearly.replace(account="operating"))
    return costs
