"""A lead: what an approach or a method comes to on one schedule, before any figure is put on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sluice.knowledge.methods import Lowering, Method
from sluice_gate.schedule import Line

if TYPE_CHECKING:
    from sluice.prices.model import Item


@dataclass(frozen=True)
class Lead:
    text: str
    lines: tuple[Line, ...] = ()
    """The lines that it lowers. Empty when nothing fits, or when the choice is in doubt."""
    lever: Lowering = "reduce"
    method: Method | None = None
    substitutes: Mapping[str, Item] = field(default_factory=dict)
    """For each line's identity, the priced item that replaces it, where one clearly does."""
    instead: str = ""
    """The alternative in words, for a substitution."""
    doubt: str | None = None
    """Why no lines were chosen."""
    candidates: tuple[tuple[Line, ...], ...] = ()
    """Up to five groups of lines, best first, for an expert or a model to choose among."""
