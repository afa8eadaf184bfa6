"""The two hashes of a proposal: which measure it is, and which figures it has."""

import hashlib
import json
import posixpath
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
    changes = sorted(
        filter(None, (_identity(change, measure.method) for change in measure.changes))
    )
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


def _identity(change: Change, method: str | None) -> str | None:
    by_expert = change.range and change.range.basis == "expert" and change.lever != "remove"
    if change.lever in AMOUNT_LEVERS and not by_expert:
        return None  # a method's costs follow from the lines: editing them makes no new measure
    named = change.line or (change.stated and change.stated.code)
    stated = figures(change) if by_expert else [change.factor, change.part]
    # A cut has no target but its method: a thinner base is not a base of recycled stone.
    by_method = change.lever == "reduce" and not by_expert
    target = posixpath.basename(method or "") if by_method else change.target
    return fingerprint([change.lever, named, target, stated])
