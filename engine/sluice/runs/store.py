"""Reads recorded runs from `output`."""

import json

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.models import Model
from sluice.proposals.proposal import Proposal
from sluice.runs.artefacts import Coverage, Record, Run
from sluice.validator.totals import Package
from sluice_gate.layout import OUTPUT, branch_tip, proposal_path, require_format, run_path


def run_ids(repo: Repo, output: str | None = None) -> list[str]:
    """Every run, oldest first."""
    query = ("--reverse", "--topo-order", "--diff-filter=A", "--no-renames", "--name-only")
    tip = output or branch_tip(repo, OUTPUT)
    added = repo.text("log", *query, "--format=", tip, "--", f":(top,glob){run_path('*')}")
    return list(dict.fromkeys(path.split("/")[1] for path in added.split()))


def load(repo: Repo, run: str, output: str | None = None) -> Run:
    output = output or branch_tip(repo, OUTPUT)
    if repo.read(f"{output}:{run_path(run)}") is None:
        known = ", ".join(run_ids(repo, output)[-10:]) or "none yet"
        raise BadInput(f"There is no run {run!r}. The latest runs: {known}.")
    coverage = read(repo, output, run_path(run, "coverage.json"), Coverage)
    ids = dict.fromkeys(row.proposal for row in coverage.rows if row.proposal)
    return Run(
        read(repo, output, run_path(run), Record),
        coverage,
        read(repo, output, run_path(run, "package.json"), Package),
        {each: read(repo, output, proposal_path(run, each), Proposal) for each in ids},
    )


def read[M: Model](repo: Repo, output: str, path: str, model: type[M]) -> M:
    where = f"{path} on {OUTPUT}"
    try:
        stored = json.loads(repo.read(f"{output}:{path}") or b"")
        require_format(stored["format"], where)
    except ValueError, LookupError, TypeError, RecursionError:
        raise BadInput(f"{where} is missing or damaged. Run `sluice audit`.") from None
    return model.read(stored, where)
