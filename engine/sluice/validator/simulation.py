"""Monte Carlo with a one-factor Gaussian copula, seeded from the measure's own figures.

Every measure shares the common factor, so the samples of several can be added to give a package.
"""

from collections.abc import Iterator
from functools import cache
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from sluice.costs.money import Currency
from sluice.proposals.identity import figures, fingerprint
from sluice.proposals.measure import Range
from sluice.proposals.proposal import Driver
from sluice.validator.cashflow import Cashflow

Samples = NDArray[np.float64]

SAMPLES = 10_000

_HALF = SAMPLES // 2
_CHANCES = (np.arange(SAMPLES) + 0.5) / SAMPLES


def draw(flow: Cashflow, correlation: float) -> list[Samples]:
    """Samples of each change's value. The common factor moves them all to a larger saving.

    Each range gives its evenly spaced quantiles, so its own distribution carries no noise. Chance
    decides only their order (a Latin hypercube).
    """
    seed = int(fingerprint([figures(change) for change in flow.changes])[:16], 16)
    common = sqrt(correlation) * _common_factor()
    scores = (common + sqrt(1 - correlation) * own for own in _normal_scores(seed))
    return [
        quantile(value, _CHANCES)[:: 1 if effect.slope >= 0 else -1][_ranks(row)]
        for value, effect, row in zip(flow.ranges, flow.effects, scores, strict=False)
    ]


def _ranks(scores: Samples) -> NDArray[np.intp]:
    """The ranks of these scores, then those of their opposites, which are the other samples."""
    outward = np.empty(_HALF, np.intp)
    outward[np.argsort(np.abs(scores))] = np.arange(_HALF)
    ranks = np.where(scores < 0, _HALF - 1 - outward, _HALF + outward)
    return np.concatenate([ranks, SAMPLES - 1 - ranks])


def quantile(value: Range, chances: Samples) -> Samples:
    if value.quantiles:
        return np.interp(chances, np.linspace(0, 1, len(value.quantiles)), value.quantiles)
    low, likely, high = float(value.low), float(value.likely), float(value.high)
    return np.where(
        chances * (high - low) < likely - low,
        low + np.sqrt(chances * (high - low) * (likely - low)),
        high - np.sqrt((1 - chances) * (high - low) * (high - likely)),
    )


def summary(net: Samples, money: Currency) -> dict[str, object]:
    """The mean, P10, P50 and P90 of a saving."""
    ordered, above = np.sort(net), np.array([1, 5, 9]) * SAMPLES // 10
    p10, p50, p90 = (ordered[above - 1] + ordered[above]) / 2
    values = {"mean": net.mean(), "p10": p10, "p50": p50, "p90": p90}
    # Six decimals first, so that a fixed 0.125 held as 0.12499… rounds as the nominal figure does.
    return {key: money.round(round(float(value), 6)) for key, value in values.items()}


def chance_of_loss(net: Samples) -> float:
    return float((net < -1e-6).mean())


def drivers(flow: Cashflow, values: list[Samples], net: Samples) -> list[Driver]:
    """The uncertain changes, with the largest share of the spread first."""
    count = len(values)
    ends = np.array([quantile(value, np.array([0.1, 0.9])) for value in flow.ranges])
    trials = np.repeat(np.array(flow.likely, dtype=float)[:, None], 2 * count, axis=1)
    trials.reshape(count, count, 2)[range(count), range(count)] = ends
    swings = flow.net(list(trials)).reshape(count, 2)
    spread = net - net.mean()
    # A change's slope times its covariance with the saving: for a sum, these add to the variance.
    parts = {
        at: float(np.diff(swings[at])[0] / (high - low) * (values[at] * spread).mean())
        for at, (low, high) in enumerate(ends)
        if high > low
    }
    total, money = sum(parts.values()), flow.project.money
    return [
        Driver(
            change=at,
            worst=money.round(float(swings[at].min())),
            best=money.round(float(swings[at].max())),
            share=round(part / total, 3),
        )
        for at, part in sorted(parts.items(), key=lambda item: -item[1])
        if total > 0
    ]


@cache
def _common_factor() -> Samples:
    return next(_normal_scores(0))


def _normal_scores(seed: int) -> Iterator[Samples]:
    # RandomState's stream is frozen across numpy releases; Generator's is not.
    source = np.random.RandomState(np.random.PCG64(seed))
    while True:
        yield source.standard_normal(_HALF)
