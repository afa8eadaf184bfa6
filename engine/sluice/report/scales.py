"""Chart geometry. Places are percentages, so that a chart fits any width and its text any eye."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from statistics import median
from typing import Self

import numpy as np

_BINS = 36
_WIDE = 8
"""Values that reach this many times their median are drawn on a logarithmic scale."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    marks: Sequence[float]
    logarithmic: bool = False

    @classmethod
    def linear(cls, values: Iterable[Decimal | float]) -> Self:
        """Ticks at 1, 2 or 5 times a power of ten."""
        numbers = [float(value) for value in values]
        low, high = min(numbers), max(numbers)
        if low == high:
            low, high = low - 1, high + 1
        span = high - low
        power = 10 ** math.floor(math.log10(span / 5))
        step = next(power * times for times in (1, 2, 5, 10) if span / (power * times) <= 5.5)
        low, high = low - span * 0.03, high + span * 0.03
        steps = range(math.ceil(low / step), math.floor(high / step) + 1)
        return cls(low, high, [at * step for at in steps])

    @classmethod
    def fitting(cls, values: Iterable[Decimal | None]) -> Self:
        """For prices and quantities, which may span decades."""
        numbers = [float(value) for value in values if value is not None]
        if min(numbers) <= 0 or max(numbers) < _WIDE * median(numbers):
            return cls.linear(numbers)
        low, high = math.log10(min(numbers)) - 0.08, math.log10(max(numbers)) + 0.08
        times = (1, 3) if high - low < 3 else (1,)
        marks = (
            t * 10.0**power for power in range(math.floor(low), math.ceil(high)) for t in times
        )
        return cls(low, high, [mark for mark in marks if low <= math.log10(mark) <= high], True)

    def at(self, value: Decimal | float) -> float:
        place = math.log10(value) if self.logarithmic else float(value)
        return round(100 * (place - self.low) / (self.high - self.low), 2)

    def width(self, low: Decimal | float, high: Decimal | float) -> float:
        return round(max(self.at(high) - self.at(low), 0), 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(mark), short(mark)) for mark in self.marks]


def short(value: float) -> str:
    """1.5M, 20k or 0.25, for an axis."""
    size, suffix = next(
        (unit for unit in ((1e9, "bn"), (1e6, "M"), (1e3, "k")) if abs(value) >= unit[0]), (1, "")
    )
    return f"{value / size:.6g}{suffix}".replace("-", "−")


def histogram(percentiles: Sequence[Decimal]) -> list[tuple[float, float, float]]:
    """Each bin's ends, and its height out of 1. From P1 to P99, since the extremes are noise."""
    values = np.array(percentiles[1:-1], dtype=float)
    edges = np.linspace(values[0], values[-1], _BINS + 1)
    chances = np.interp(edges, values, np.arange(len(values)))
    chances[0] = 0
    heights = np.diff(chances)
    return [
        (low, high, height)
        for (low, high), height in zip(
            pairwise(edges.tolist()), (heights / heights.max()).tolist(), strict=True
        )
    ]
