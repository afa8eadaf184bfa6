"""The two hashes of a proposal: which measure it is, and which figures it has."""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterable

from sluice.proposals.measure import AMOUNT_LEVERS, Change, Measure
from sluice.proposals.proposal import Saving
from sluice_gate.schedule import Line


def fingerprint(value: object) -> str:
    """The same for equal values, however their numbers were spelt."""
    text = json.dumps(value, sort_keys=True, default=lambda number: f"{number.normalize():f}")
    return hashlib.sha256(text.encode()).hexdigest()


def measure_id(project: str, measure: Measure) -> str:
    """Covers lines, levers, targets and what an expert stated, but no figure that Sluice found."""
    if not measure.changes:
        return fingerprint([project, measure.text])[:12]
    changes = sorted(filter(None, (_identity(change, measure) for change in measure.changes)))
    return fingerprint([project, changes, measure.uses])[:12]


def digest(measure_id: str, measure: Measure, lines: Iterable[Line], saving: Saving | None) -> str:
    rows = [[line.line, line.quantity, line.unit_price, line.amount] for line in lines]
    changes = [figures(change) for change in measure.changes]
    return fingerprint([measure_id, rows, changes, saving and saving.model_dump()])


def figures(change: Change) -> list[object]:
    """All of a change that the calculation reads."""
    value = change.range
    spread = value and [value.low, value.likely, value.high, value.quantiles]
    timing = [change.effect, change.account, change.year, change.years, change.escalation]
    return [change.lever, change.line, spread, change.factor, change.part, *timing]


def wording_of(measure: Measure) -> str:
    return " ".join(re.findall(r"\w+", measure.text.casefold()))


def _identity(change: Change, measure: Measure) -> str | None:
    by_expert = change.range and change.range.basis == "expert" and change.lever != "remove"
    if change.lever in AMOUNT_LEVERS and not by_expert:
        return None  # a method's costs follow from the lines: editing them makes no new measure
    named = change.line or (change.stated and change.stated.code)
    stated = figures(change) if by_expert else [change.factor, change.part]
    return fingerprint([change.lever, named, change.target or _idea(change, measure), stated])


def _idea(change: Change, measure: Measure) -> str:
    """The target of a change that has none of its own, unless stated figures on a line say it all.

    A thinner base is not a base of recycled stone, though both reduce the same line.
    """
    corrected = any(note.kind == "correction" for note in measure.notes)
    stated = change.range and change.range.basis == "expert" and not corrected
    if (change.lever == "reduce" and not stated) or not any(c.line for c in measure.changes):
        return posixpath.basename(measure.method or "") or wording_of(measure)
    return ""
