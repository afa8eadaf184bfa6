"""Changes and figures in an engineer's words, as plain text."""

from collections.abc import Mapping
from decimal import Decimal

from sluice.proposals.measure import Change, Range
from sluice_gate.schedule import Line


def number(value: Decimal) -> str:
    """A quantity or a percentage: grouped, with no trailing zeros."""
    return f"{value.normalize():,f}"


def amount(value: Decimal) -> str:
    """A price or an amount: grouped, with at least two decimals unless it is whole as stored."""
    return (
        f"{value:,f}" if value == round(value, 0) or value != round(value, 2) else f"{value:,.2f}"
    )


def name(line: Line) -> str:
    return f"line {line.line} ({' '.join(filter(None, (line.code, line.description)))})"


def span(value: Range, unit: str) -> str:
    """`10% (5 to 20)`, or the one value of a range that has no width."""
    show = number if unit == "%" else amount
    width = f" ({show(value.low)} to {show(value.high)})" if value.low != value.high else ""
    return f"{show(value.likely)}{unit}{width}"


def describe(change: Change, lines: Mapping[str, Line], currency: str) -> str:
    """One sentence for one change."""
    line = lines.get(change.line or "")
    subject = name(line) if line else "a line that the schedule does not have"
    unit = "%" if change.lever == "reduce" else f" {currency}"
    if line and line.unit and change.lever == "reprice":
        unit += f" per {line.unit}"
    value = span(change.range, unit) if change.range else "a price that is still needed"
    match change.lever:
        case "reduce":
            return f"Reduce {subject} by {value}."
        case "remove":
            return f"Remove {subject}."
        case "reprice":
            now = f" from {amount(line.unit_price)}" if line and line.unit_price else ""
            return f"Reprice {subject}{now} to {value}."
        case "substitute":
            return _substitution(change, subject, value)
    return _amount(change, value)


def _substitution(change: Change, subject: str, value: str) -> str:
    part = f"{number(change.part)}% of " if change.part != 100 else ""
    item = " ".join(filter(None, (change.target, change.target_description))) or "another item"
    each = f", using {number(change.factor)} for each unit" if change.factor != 1 else ""
    return f"Replace {part}{subject} with {item} at {value}{each}."


def _amount(change: Change, value: str) -> str:
    verb = "Spend" if change.effect == "cost" else "Save"
    purpose = f" on {change.target}" if change.target else ""
    if change.lever == "add":
        return f"{verb} {value}{purpose}{f' in year {change.year}' if change.year else ''}."
    length = f"for {change.years} years" if change.years else "to the end of the study period"
    growth = ", with escalation" if any(change.escalation) else ""
    return f"{verb} {value} a year{purpose}, from year {change.year} {length}{growth}."
