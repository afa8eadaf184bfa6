"""Mutation testing: the share of small faults, put in one at a time, that the tests catch.

A seeded sample of mutants is tried in a scratch copy of HEAD. Each area is held against its own
tests alone, so the score is a floor. Only function bodies are mutated, and no text. Mutants that
change no behaviour stay in the count. Survivors are listed on standard error.

    python -m benchmarks.mutation [--seed N] [--sample N] [AREA ...]
"""

import argparse
import gc
import json
import os
import random
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
import weakref
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest
from _pytest.runner import runtestprotocol

from benchmarks.measuring import Figure, process, show
from benchmarks.mutants import Mutant, mutants


class Area(NamedTuple):
    sources: tuple[str, ...]
    tests: tuple[str, ...]
    sample: int


_GATE = ("gate", "verdict_rules", "tree_rules", "soundness", "signatures", "appending", "step")
_GATE_TESTS = tuple(
    f"tests/gate/test_{name}.py" for name in ("gate", "limits", "appending", "signatures")
)
AREAS = {
    "money": Area(("engine/sluice/costs/money.py",), ("tests/validator",), 50),
    "validator": Area(("engine/sluice/validator/*.py",), ("tests/validator",), 300),
    "gate": Area(tuple(f"hooks/sluice_gate/{name}.py" for name in _GATE), _GATE_TESTS, 60),
}


class Trials:
    """Takes over pytest's loop: one traced run of the tests, then a fork for each mutant."""

    def __init__(self, sample: Sequence[Mutant]) -> None:
        self.sample = sample
        self.files = {str(mutant.path) for mutant in sample}
        self.reaching: dict[tuple[str, int], set[pytest.Item]] = defaultdict(set)
        self.seconds: dict[pytest.Item, float] = {}
        self.killed = 0

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for test in session.items:
            self._trace(test)
        functions = [each for each in gc.get_objects() if type(each) is FunctionType]
        self.functions = [each for each in functions if each.__code__.co_filename in self.files]
        gc.freeze()
        unchanged = self.sample[0].path
        if self.caught(unchanged, unchanged.read_text(), set(session.items)):
            pytest.exit("A test fails when it is repeated, so it would seem to kill every mutant")
        for mutant in self.sample:
            reaching = set().union(*(self.reaching[str(mutant.path), at] for at in mutant.lines))
            if self.caught(mutant.path, mutant.source(), reaching):
                self.killed += 1
            else:
                print(f"survived: {mutant}", file=sys.stderr, flush=True)
        return True

    def _trace(self, test: pytest.Item) -> None:
        def note(frame, event, value):
            if frame.f_code.co_filename in self.files:
                self.reaching[frame.f_code.co_filename, frame.f_lineno].add(test)
                return note
            return None

        start = time.perf_counter()
        sys.settrace(note)
        passed = _passes(test)
        sys.settrace(None)
        self.seconds[test] = time.perf_counter() - start
        if not passed:
            pytest.exit(f"{test.nodeid} fails with no mutant in place")

    def caught(self, path: Path, source: str, tests: set[pytest.Item]) -> bool:
        """Whether one of the tests fails, or hangs, with `source` in place of that file."""
        original = path.read_text()
        path.write_text(source)  # for the git hooks, and any other process that a test starts
        if (child := os.fork()) == 0:
            failed = True
            try:
                # A repository's finalizer would wait for ever on a git that the parent keeps open.
                weakref.finalize._registry.clear()
                self._swap(compile(source, path, "exec"))
                signal.alarm(30 + int(5 * sum(map(self.seconds.get, tests))))
                failed = not all(map(_passes, sorted(tests, key=self.seconds.get)))
            finally:
                os._exit(failed)
        _, status = os.waitpid(child, 0)
        path.write_text(original)
        if os.WIFSIGNALED(status):
            print(f"a mutant of {path.name} hung or crashed", file=sys.stderr, flush=True)
        return status != 0

    def _swap(self, module: CodeType) -> None:
        """In place, since other modules and the tables of rules hold these very functions."""
        codes = {(code.co_filename, code.co_qualname): code for code in _codes(module)}
        for function in self.functions:
            old = function.__code__
            if "<" not in old.co_qualname and old.co_name != "__annotate__":
                function.__code__ = codes.get((old.co_filename, old.co_qualname), old)
            for value in function.__globals__.values():
                getattr(value, "cache_clear", int)()


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)


def _passes(test: pytest.Item) -> bool:
    # With the session named as what comes next, its fixtures stay standing for the forks.
    reports = runtestprotocol(test, log=False, nextitem=test.session)
    return not any(report.failed for report in reports)


def try_area(name: str, seed: int, sample: int) -> None:
    """Runs inside the copy, and prints how many mutants were tried and how many were killed."""
    area = AREAS[name]
    paths = sorted(path for pattern in area.sources for path in Path.cwd().glob(pattern))
    found = [mutant for path in paths for mutant in mutants(path)]
    trials = Trials(random.Random(seed).sample(found, min(sample or area.sample, len(found))))
    flags = "-qq", "--numprocesses=0", "--tb=no", "--capture=sys", "--basetemp=tmp"
    if pytest.main([*flags, *area.tests], [trials]):
        sys.exit("The tests must pass before they are tried on mutants.")
    print(json.dumps([len(found), len(trials.sample), trials.killed]))


def scratch_copy(folder: Path) -> Path:
    """Unpacks HEAD, and returns a Python that imports it. The hooks ignore PYTHONPATH."""
    process(
        "git", "archive", "--output", folder / "head.tar", "HEAD", cwd=Path(__file__).parents[1]
    )
    process("tar", "-xf", "head.tar", cwd=folder)
    venv.create(folder / "env", symlinks=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    places = (folder, folder / "engine", folder / "hooks", sysconfig.get_path("purelib"))
    (packages / "copy.pth").write_text("".join(f"{place}\n" for place in places))
    return folder / "env" / "bin" / "python"


def figures(areas: Sequence[str] = (), seed: int = 1, sample: int = 0) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        python = scratch_copy(Path(folder).resolve())
        for name in areas or AREAS:
            call = f"from benchmarks.mutation import try_area; try_area{name, seed, sample}"
            output = subprocess.check_output([python, "-c", call], cwd=folder)
            found, tried, killed = json.loads(output.splitlines()[-1])
            what = f"Mutants killed: {name}, {tried} tried of {found:,}"
            yield Figure(what, 100 * killed / tried, "%", "90%")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Mutation testing")
    parser.add_argument("areas", nargs="*", help=", ".join(AREAS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", type=int, default=0, help="mutants for each area")
    show(figures(**vars(parser.parse_args())))
