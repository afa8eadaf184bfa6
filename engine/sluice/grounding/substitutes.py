"""The priced item that a substitution means, where the price history clearly has one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sluice.costs.units import is_lump_sum, normal
from sluice.grounding.descriptions import LABELS, describe
from sluice.grounding.glossary import Term
from sluice.grounding.words import is_number
from sluice_gate.schedule import Line

if TYPE_CHECKING:
    from sluice.prices.model import Item


def substitute(line: Line, wanted: Sequence[Term], items: Sequence[Item]) -> Item | None:
    """The item in the line's unit that differs from the line by the `wanted` terms alone.

    "Line, Paint, Solid, 6 in." is that for "Line, Thermoplastic, Solid, 6 in." and "paint".
    A wrong price is worse than none, so an item with any word of its own is passed over.
    """
    old = describe(line.description)
    new = [term for term in wanted if not term.found_in(old.words)]
    if not new or is_lump_sum(line.unit):
        return None
    sizes = {word for word in old.ordered if is_number(word)}
    unit, choices = normal(line.unit), []
    for item in items:
        if normal(item.unit) != unit:
            continue
        said = describe(item.description)
        brought = {word for term in new for word in term.found_in(said.words)}
        own = set(said.ordered) - old.words - brought - LABELS
        if brought and sizes <= said.words and not any(len(w) > 1 or is_number(w) for w in own):
            lost = len(set(old.ordered) - said.words - LABELS)
            if 0 < lost <= 2:
                choices.append(((-len(brought), lost, -item.count, item.code), item))
    return min(choices, key=lambda choice: choice[0])[1] if choices else None
