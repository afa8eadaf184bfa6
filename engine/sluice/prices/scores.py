"""How well a set of price findings came true."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Self

import numpy as np

from sluice.costs.history import Price


class Finding(NamedTuple):
    """A line that was flagged, the price that it came in at, and its savings."""

    asked: Price
    outcome: Decimal
    realised: float
    claimed: float
    p10: float
    p90: float


@dataclass(frozen=True)
class Score:
    """A share is None where there are no findings to take it of."""

    findings: int
    claimed: Decimal
    realised: Decimal
    ratio: float | None
    """Realised ÷ claimed."""
    lower: float | None
    """The share of findings that came in lower."""
    covered: float | None
    """The share whose outcome lay between P10 and P90. None for a rule that gives no range."""

    @classmethod
    def of(cls, findings: Sequence[Finding]) -> Self:
        claimed, realised = sum(f.claimed for f in findings), sum(f.realised for f in findings)
        ranged = [f for f in findings if f.p10 < f.p90]
        return cls(
            len(findings),
            Decimal(f"{claimed:.2f}"),
            Decimal(f"{realised:.2f}"),
            share(realised, claimed),
            share(sum(f.realised > 0 for f in findings), len(findings)),
            share(sum(f.p10 <= f.realised <= f.p90 for f in ranged), len(ranged)),
        )


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole > 0 else None


def ratio_range(findings: Sequence[Finding]) -> list[float] | None:
    """P10 and P90 of realised ÷ claimed, had chance dealt other projects of the same kind.

    Whole projects are drawn again, since one contractor's prices move together.
    """
    projects, project = np.unique([f.asked.project for f in findings], return_inverse=True)
    if len(projects) < 5:
        return None
    realised = np.bincount(project, [f.realised for f in findings])
    claimed = np.bincount(project, [f.claimed for f in findings])
    draws = np.random.default_rng(0).integers(len(projects), size=(2000, len(projects)))
    ratios = realised[draws].sum(1) / claimed[draws].sum(1)
    return [round(ratio, 2) for ratio in np.quantile(ratios, [0.1, 0.9]).tolist()]
