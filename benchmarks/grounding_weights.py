"""Fit the weights in sluice/grounding/signs.py.   python -m benchmarks.grounding_weights

A conditional logit: for each tuned approach, the right lines compete with the other lines and with
"none". Each approach is also put to contracts that lack its sections, where "none" is right.
A sign's worth is how much worse contracts that were left out of the fit are predicted without it.
"""

import random
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from benchmarks.grounding import MANDATES, contract_of, low_bids, unpack_clauses
from okf_tools.bundle import Folder
from sluice.grounding import wording
from sluice.grounding.descriptions import can_be_lowered
from sluice.grounding.governing import Specification
from sluice.grounding.ranking import Ranking
from sluice.grounding.scoring import Answer
from sluice.grounding.signs import SIGNS
from sluice.knowledge.methods import Method
from sluice.resources import SHARED
from sluice_gate.schedule import Line

_SHRINKAGE = 0.7
_BORROWERS = 3
_BORROWED = 0.25
"""What an approach counts for on another contract, where its key is only a guess."""
_FOLDS = 4


@dataclass(frozen=True)
class Case:
    """One row for each line, and a last one for "none"."""

    contract: str
    weight: float
    signs: np.ndarray
    shares: np.ndarray
    """Lines of one kind share a single vote, or thirty sizes of pipe would outvote all else."""
    is_right: np.ndarray


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        specification = Specification(unpack_clauses(Path(folder)))
    methods = [Method.of(page) for page in Folder(SHARED).concepts("methods/")]
    schedules = _schedules()
    rankings = {name: Ranking(schedules[name], specification, methods, None) for name in schedules}
    sample = random.Random(1).sample
    for key in sorted(MANDATES.glob("tuned/*.toml")):
        contract = contract_of(key)
        for table in tomllib.loads(key.read_text()).values():
            answer = Answer.read(table, key.name)
            yield _case(contract, 1, rankings[contract], answer.text, answer.codes)
            work = (*answer.sections, *(code[:3] for code in answer.codes))
            lacking = [
                name
                for name, lines in schedules.items()
                if work and not any(line.code.startswith(work) for line in lines)
            ]
            for other in sample(lacking, min(len(lacking), _BORROWERS)):
                yield _case(contract, _BORROWED, rankings[other], answer.text, ())


def _schedules() -> dict[str, list[Line]]:
    found = defaultdict(list)
    for at, row in enumerate(low_bids()):
        item = row["Pay Item"], row["Description"], row["Unit"]
        line = Line(str(at), "", *item, None, None, Decimal(row["Extension"]))
        if can_be_lowered(line):
            found[row["ProjectID"].replace(" ", "")].append(line)
    return found


def _case(contract: str, weight: float, of: Ranking, text: str, codes: tuple[str, ...]) -> Case:
    found = of.evidence(wording.read(text))
    kinds = [(one.entry.line.code[:3], one.said.subject) for one in found]
    counts = Counter(kinds)
    is_right = [one.entry.line.code.startswith(codes) for one in found]
    return Case(
        contract,
        weight,
        np.array([*([sign(one) for sign in SIGNS] for one in found), [0.0] * len(SIGNS)]),
        np.array([*(1 / counts[kind] for kind in kinds), 1]),
        np.array([*is_right, not any(is_right)]),
    )


def fit(known: list[Case], used: list[int]) -> np.ndarray:
    """The weights of the signs at `used`, by Newton's method with a damped step."""
    signs = np.vstack([case.signs[:, used] for case in known])
    shares = np.concatenate([case.shares for case in known])
    is_right = np.concatenate([case.is_right for case in known])
    of_case = np.repeat(np.arange(len(known)), [len(case.shares) for case in known])
    starts = np.flatnonzero(np.diff(of_case, prepend=-1))
    counts = np.array([case.weight for case in known])
    weights, shrinkage = np.zeros(len(used)), _SHRINKAGE * np.diag(np.sign(used) + 0.01)
    for _ in range(15):
        odds = shares * np.exp(signs @ weights)
        chance = odds / np.bincount(of_case, odds)[of_case]
        wanted = odds * is_right / np.bincount(of_case, odds * is_right)[of_case]
        means = np.add.reduceat(signs * chance[:, None], starts)
        curve = (signs.T * chance * counts[of_case]) @ signs - (means.T * counts) @ means
        slope = signs.T @ ((wanted - chance) * counts[of_case]) - shrinkage @ weights
        step = np.linalg.solve(curve + shrinkage, slope)
        weights += step / max(1, np.abs(step).max() / 2)
    return weights


def surprise(known: list[Case], used: list[int]) -> float:
    """The log loss on each contract, under weights that were fitted without it."""
    contracts, loss = sorted({case.contract for case in known}), 0.0
    for left_out in (contracts[fold::_FOLDS] for fold in range(_FOLDS)):
        weights = fit([case for case in known if case.contract not in left_out], used)
        for case in (case for case in known if case.contract in left_out):
            odds = case.shares * np.exp(case.signs[:, used] @ weights)
            loss -= case.weight * np.log(odds @ case.is_right / odds.sum())
    return loss


def main() -> None:
    known, every = list(cases()), list(range(len(SIGNS)))
    loss = surprise(known, every)
    print(f"{len(known):,} cases, log loss {loss:.1f}")
    for at, sign, weight in zip(every, SIGNS, fit(known, every), strict=True):
        worth = surprise(known, [other for other in every if other != at]) - loss
        print(f"    {sign.__name__}: {weight:.1f},  # worth {worth:.1f}")


if __name__ == "__main__":
    main()
