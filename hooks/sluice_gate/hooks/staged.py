"""Judges a commit that git is about to make, given its tree and its parents."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from okf_tools.git import Difference, Repo
from sluice_gate import schedule
from sluice_gate.hooks.scripts import PASSED
from sluice_gate.layout import POLICY, SCHEDULE, WIKI, newest_tip
from sluice_gate.violations import Violation, attempt


def on_wiki(repo: Repo, tree: str, parents: list[str]) -> list[Violation]:
    from sluice_gate.gate import judge_move

    tip, staged = next(iter(parents), None), repo.commit(tree, parents, "Staged")
    found = judge_move(repo, tip, staged, proves=False)
    if tip:
        changes = repo.differences(tip, staged)
        found += _broken_schedule(repo, changes)
        if not found and not _needs_proof(repo, tip, changes):
            with suppress(OSError):  # without the note, the gate merely runs again
                repo.path(PASSED).write_text("\n".join([tree, *parents, tip]), newline="\n")
    return found


def _broken_schedule(repo: Repo, changes: list[Difference]) -> Iterator[Violation]:
    """No rule of the gate, since a later commit can mend it. But no run could read it."""
    for path, _, new in changes:
        if path == SCHEDULE and new:
            data = repo.read(new.id) or b""
            yield from attempt("bad-schedule", path, partial(schedule.parse, data))


def _needs_proof(repo: Repo, tip: str, changes: list[Difference]) -> bool:
    """Whether the gate will also ask who made the commit, which only the real one can say."""
    from sluice_gate.step import Wiki, among_verdicts

    paths = [change.path for change in changes]
    return POLICY in paths or (any(map(among_verdicts, paths)) and Wiki(repo).policy(tip).signed)


def on_output(repo: Repo, tree: str, parents: list[str]) -> list[Violation]:
    from sluice_gate.appending import Policies, judge_output

    tip, staged = next(iter(parents), None), repo.commit(tree, parents, "Staged")
    return judge_output(repo, tip, staged, Policies(repo, newest_tip(repo, WIKI)))


def on_a_review(repo: Repo, tree: str, parents: list[str]) -> list[Violation]:
    from sluice_gate.drafting import judge_drafts

    if not parents:
        return []
    changes = repo.differences(parents[0], tree)
    for side in parents[1:]:
        own = {change.path for change in repo.differences(side, tree)}
        changes = [change for change in changes if change.path in own]
    return [*judge_drafts(repo, changes), *_broken_schedule(repo, changes)]
