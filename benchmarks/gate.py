"""The cost of the hooks and of an audit, and what crashes and races do to a bundle."""

import json
import os
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from benchmarks import small_road
from benchmarks.measuring import SLUICE, Figure, process, show
from okf_tools.git import Repo
from okf_tools.moves import LOCK
from sluice.review.deciding import decide
from sluice.review.pending import pending
from sluice.review.promoting import promote
from sluice_gate.verdict import Verdict

_UNHOOKED = ("-c", "core.hooksPath=/dev/null")


def _sluice(repo: Repo, *args: str | Path) -> dict:
    return json.loads(process(SLUICE, *args, "--json", cwd=repo.root).output)


def _run(repo: Repo, run: str, *lines: int) -> list[str | Path]:
    mandate = small_road.mandate(repo.root.parent / f"{run}.toml", *lines)
    return ["run", "--mandate", mandate, "--run-id", run]


def _approved(draft: str, reviewer: str) -> str:
    text = re.sub("decision:.*\nreviewer:", f"decision: approved\nreviewer: {reviewer}", draft)
    return f"{text}The ground allows it.\n"


def _added(repo: Repo, command: list[str], before: Callable[[], object], repeats: int) -> float:
    """The median milliseconds that the hooks add, from runs with and without them in turn."""
    seconds: dict[tuple[str, ...], list[float]] = {(): [], _UNHOOKED: []}
    for _ in range(repeats):
        for flags, taken in seconds.items():
            before()
            taken.append(process("git", *flags, *command, cwd=repo.root).seconds)
    hooked, bare = map(statistics.median, seconds.values())
    return (hooked - bare) * 1000


def hook_costs(folder: Path, files: int) -> Iterator[Figure]:
    pages = {f"notes/{n // 100}/{n}.md": b"---\ntype: Note\n---\n%d\n" % n for n in range(files)}
    repo = small_road.make(folder / "road", files=pages)
    _sluice(repo, *_run(repo, "r1", 1))
    repo.run("switch", "review/r1")
    draft = repo.root / pending(repo).pending[0].path
    draft.write_text(_approved(draft.read_text(), repo.identity()))
    time.sleep(1)  # git reads again each file that is as new as its index

    def edit(page: Path = draft) -> None:
        page.write_text(f"{page.read_text()}More.\n")

    size = f"{len(repo.tree('wiki')):,} files"
    commit = ["commit", "-qam", "Edit"]
    yield Figure(f"Hook on a verdict commit, {size}", _added(repo, commit, edit, 11), "ms", "≤ 250")
    repo.run("switch", "wiki")
    cost = _added(repo, commit, lambda: edit(repo.root / "project.md"), 11)
    yield Figure(f"Hooks on a commit to `wiki`, {size}", cost, "ms")
    cost = _added(
        repo, ["branch", "-f", "topic"], lambda: repo.run("branch", "-f", "topic", "@^"), 51
    )
    yield Figure(f"Hook on another ref's update, {size}", cost, "ms", "≤ 5")


def audit_cost(folder: Path, promotions: int) -> Iterator[Figure]:
    """Each promotion has a run of its own, cut from one of ten real ones. Plumbing merges it."""
    repo = small_road.make(folder / "road", promotions)
    for n in range(10):
        _sluice(repo, *_run(repo, f"r{n}", *range(n + 1, promotions + 1, 10)))
    real = output = repo.tip("output")
    tip, user = repo.tip("wiki"), repo.identity()
    stamp = [{"by": f"human:{user}", "at": "2026-01-01T00:00:00Z"}]
    for n, row in enumerate(pending(repo).pending):
        own = f"proposals/{row.id}.json", f"drafts/{row.id}.md"
        names = ("run.json", "coverage.json", "package.json", *own)
        files = {f"runs/s{n}/{name}": repo.read(f"{real}:runs/{row.run}/{name}") for name in names}
        output = repo.commit(repo.write_tree(output, files), [output], "Record")
        draft = Verdict.parse(row.path, repo.read(row.blob))
        text = _approved(draft.edited(run=f"s{n}", run_commit=output, verified=stamp), user)
        tree = repo.write_tree(tip, {row.path: text.encode()})
        tip = repo.commit(tree, [tip, repo.commit(tree, [tip], "Approve")], "Promote")
    repo.move("output", output, real)
    repo.run(*_UNHOOKED, "merge", "--ff-only", tip)
    for flags, target in (((), "≤ 10"), (("--recompute",), "")):
        cost = process(SLUICE, "audit", *flags, "--json", cwd=repo.root)
        name = (
            f"`{' '.join(('audit', *flags))}`, {json.loads(cost.output)['verdicts']:,} promotions"
        )
        yield Figure(name, cost.seconds, "s", target)


def faults_after_runs_at_once(folder: Path, runs: int) -> list[str]:
    repo = small_road.make(folder / "road", runs)
    commands = [[SLUICE, *_run(repo, f"r{n}", n)] for n in range(1, runs + 1)]
    started = [subprocess.Popen(c, cwd=repo.root, stdout=subprocess.DEVNULL) for c in commands]
    faults = [f"a run ended with {each.returncode}" for each in started if each.wait()]
    reviewed = {row.run for row in pending(repo).pending}
    faults += [f"r{n} is lost" for n in range(1, runs + 1) if f"r{n}" not in reviewed]
    return faults + _damage(repo)


def faults_after_kills(folder: Path, kills: int, seed: int = 1) -> list[str]:
    """Kill `run` and `promote` in turn, each with every process that it started, then repeat it."""
    chance, rounds = random.Random(seed), kills // 2
    repo = small_road.make(folder / "road", 3 * rounds)
    (repo.root / "project.md").write_text("An edit that was never committed.\n")
    faults = []
    for n in range(rounds):
        lines = range(3 * n + 1, 3 * n + 4)
        run = _run(repo, f"r{n}", *lines)
        _kill_while_writing(repo, run, chance.uniform(0, 0.12))
        made = {each["approach"]: each["id"] for each in _sluice(repo, *run)["proposals"]}
        ids = [made[f"a{line}"] for line in lines]
        decide(repo, ids[0], "approved", "The ground allows it.")
        decide(repo, ids[1], "rejected", "The cut is in rock.")
        _kill_while_writing(repo, ["promote", f"r{n}", "--defer"], chance.uniform(0, 0.8))
        done = promote(repo, f"r{n}", defer=True)
        waiting = [row.id for row in pending(repo, f"r{n}").pending]
        kept = repo.tree("wiki", f"verdicts/{ids[0]}.md"), repo.tree("output", "rejections")
        reported = [*done.promoted, *done.rejected, *done.deferred]
        if reported != ids or waiting != ids[2:] or not kept[0] or len(kept[1]) != n + 1:
            faults.append(f"r{n} ended as {done}, with {waiting} pending")
        if (status := repo.text("status", "--porcelain")) != " M project.md":
            faults.append(f"after r{n} the work tree has {status!r}")
    return faults + _damage(repo)


def _kill_while_writing(repo: Repo, args: list[str | Path], after: float) -> None:
    """A kill before the command takes the writers' lock would prove nothing, so wait for that."""
    quiet = subprocess.DEVNULL
    child = subprocess.Popen([SLUICE, *args], cwd=repo.root, stdout=quiet, stderr=quiet)
    while child.poll() is None and not _is_locked(repo):
        time.sleep(0.002)
    time.sleep(after)
    if child.poll() is None:
        for pid in _frozen_family(child.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    child.wait()


def _is_locked(repo: Repo) -> bool:
    try:
        with FileLock(repo.common_dir / LOCK, blocking=False):
            return False
    except Timeout:
        return True


def _frozen_family(pid: int) -> list[int]:
    """A process and its descendants, stopped so that none can start another."""
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGSTOP)
    family = [pid]
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            if stat.read_text().rpartition(")")[2].split()[1] == str(pid):
                family += _frozen_family(int(stat.parent.name))
    return family


def _damage(repo: Repo) -> list[str]:
    repo.run("fsck", "--full", "--strict")
    audit = process(SLUICE, "audit", "--recompute", "--json", cwd=repo.root, ok=(0, 1))
    return [each["message"] for each in json.loads(audit.output)["violations"]]


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield from hook_costs(folder / "small", 0)
        yield from hook_costs(folder / "large", 5000)
        yield from audit_cost(folder / "audit", 1000)
        yield _counted("16 runs at once", faults_after_runs_at_once(folder / "race", 16))
        yield _counted(
            "100 kills of `run` and `promote`", faults_after_kills(folder / "kills", 100)
        )


def _counted(trial: str, faults: list[str]) -> Figure:
    sys.stderr.writelines(f"{fault}\n" for fault in faults)
    return Figure(f"Faults after {trial}", len(faults), "", "0")


if __name__ == "__main__":
    show(figures())
