"""Writes a run: one commit on `output`, then the drafts on its review branch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from okf_tools.errors import BadInput
from okf_tools.git import Edits, Repo
from sluice.proposals.identity import fingerprint
from sluice.report.markdown import render
from sluice.review.drafts import open_review, pages
from sluice.review.standing import rulings
from sluice.runs import store
from sluice.runs.artefacts import Run, as_bytes
from sluice_gate.layout import OUTPUT, WIKI, branch_tip, proposal_path, run_path

# A run's id is a folder on `output` and part of a branch's name.
_RUN_ID = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9_-]|\.(?!\.|$|lock$)){0,79}")


@dataclass(frozen=True)
class Recorded:
    run: Run
    branch: str | None
    """None where there is nothing to review."""


def require_run_id(run_id: str) -> None:
    if not _RUN_ID.fullmatch(run_id):
        raise BadInput(f"{run_id!r} cannot name a run. Use letters, digits, `-` and `_`, as in r1.")


def already_recorded(
    repo: Repo, run_id: str | None, inputs: Mapping[str, object]
) -> Recorded | None:
    """The run of this id, if it had the same inputs, with any drafts that a crash kept from it."""
    if run_id is None:
        return None
    require_run_id(run_id)
    output = branch_tip(repo, OUTPUT)
    if repo.read(f"{output}:{run_path(run_id)}") is None:
        return None
    run = store.load(repo, run_id, output)
    if other := [key for key, value in inputs.items() if getattr(run.record, key) != value]:
        raise BadInput(f"Run {run_id} exists, with another {other[0]}. Give a new run id.")
    added = repo.text("log", "--format=%H", output, "--", run_path(run_id)).split()[-1]
    judged = rulings(repo, branch_tip(repo, WIKI), output).history
    decided = {ruling.id for ruling in judged if ruling.run == run_id}
    return (
        Recorded(run, None)
        if decided and not repo.tip(f"review/{run_id}")
        else _open(repo, run, added)
    )


def record(repo: Repo, run: Run) -> Recorded:
    with repo.lock:
        output = branch_tip(repo, OUTPUT)
        taken = repo.text("ls-tree", "--name-only", output, "runs/").casefold().split()
        run = replace(run, record=run.record.replace(run=run.id or _new_id(repo, run, taken)))
        if f"runs/{run.id}".casefold() in taken:
            raise BadInput(f"There is a run {run.id} already. Give a new run id.")
        commit = repo.append(OUTPUT, f"Record run {run.id}", _files(repo, run))
        return _open(repo, run, commit)


def _new_id(repo: Repo, run: Run, taken: list[str]) -> str:
    """r1, r2 and so on. With a remote, a suffix keeps two clones from choosing the same."""
    number = len(taken) + 1
    while f"runs/r{number}" in taken:
        number += 1
    if not repo.text("remote"):
        return f"r{number}"
    content = [as_bytes(part).decode() for part in (run.record, *run.proposals.values())]
    return f"r{number}-{fingerprint(content)[:5]}"


def _files(repo: Repo, run: Run) -> Edits:
    named = {
        "run.json": as_bytes(run.record),
        "coverage.json": as_bytes(run.coverage),
        "package.json": as_bytes(run.package),
        "report.md": render(repo, run).encode(),
        **run.transcripts,
    }
    proposals = run.proposals.values()
    return {
        **{run_path(run.id, name): data for name, data in named.items()},
        **{proposal_path(run.id, proposal.id): as_bytes(proposal) for proposal in proposals},
        **pages(run.id, proposals, run.record.currency),
    }


def _open(repo: Repo, run: Run, commit: str) -> Recorded:
    proposals = list(run.proposals.values())
    branch = open_review(repo, run.id, commit, run.record.wiki, proposals, run.record.currency)
    return Recorded(run, branch)
