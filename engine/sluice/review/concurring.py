"""The words of a second expert who agrees with a verdict.

They go to `output` as they were written: adding them to the first expert's file would make bytes
that neither of them signed.
"""

from collections.abc import Iterable
from typing import NamedTuple

from sluice.review.desk import Desk
from sluice_gate.appending import Policies, judge_output
from sluice_gate.layout import CONCURRENCES, concurrence_path, proposal_of
from sluice_gate.verdict import Verdict


class Concurrence(NamedTuple):
    first: Verdict
    second: Verdict
    commit: str
    """One that holds the second verdict."""


def recorded(desk: Desk, output: str, concurrences: Iterable[Concurrence]) -> str:
    """The next tip of `output`. A view that the gate would refuse there stays in its review."""
    repo, policies = desk.repo, Policies(desk.repo, desk.tip, desk.tip)
    for first, second, commit in concurrences:
        blob = repo.id_of(f"{commit}:{second.path}") or ""
        path = concurrence_path(second.proposal, blob)
        repeats = first.reviewer == second.reviewer and first.keeps(second)
        if repeats or blob in desk.register.blobs or repo.id_of(f"{output}:{path}"):
            continue
        new = repo.commit(
            repo.write_tree(output, {path: second.text.encode()}),
            [output, commit] if desk.policy.signed else [output],
            f"Record a second view of {second.proposal}",
        )
        if not judge_output(repo, output, new, policies):
            output = new
    return output


def on_record(desk: Desk, proposal: str) -> list[Verdict]:
    files = desk.repo.tree(desk.output, CONCURRENCES)
    return [
        Verdict.parse(path, desk.repo.read(entry.id) or b"")
        for path, entry in files.items()
        if proposal_of(path) == proposal
    ]
