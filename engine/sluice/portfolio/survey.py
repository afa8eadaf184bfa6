"""Where a project stands before a pass. Its own record says so: a pass keeps no state."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.knowledge.libraries import shelf_of
from sluice.portfolio.folder import opened, project_of, schedule_of
from sluice.portfolio.jobs import Job, Result
from sluice.proposals.identity import fingerprint
from sluice.runs import store
from sluice.runs.artefacts import Coverage, Record, Stop
from sluice.runs.recording import already_recorded
from sluice.validator import CALCULATION
from sluice.validator.totals import Package
from sluice_gate import layout, policy
from sluice_gate.layout import OUTPUT, WIKI, branch_tip, review_branch, run_path
from sluice_gate.ledger import LEDGER


@dataclass(frozen=True)
class Standing:
    id: str
    title: str
    currency: str
    total: Decimal
    """Of its schedule."""
    cap: int
    """The most tokens that its run may take."""
    spent: int
    """Tokens that this job has taken here before, or may have."""
    done: Result | None
    hold: Hold


@dataclass(frozen=True)
class Hold:
    """Tokens set aside for runs that never reported back, noted in the bundle's git settings.

    A run's cap is noted before it starts, so that not even a killed pass forgets what it spent.
    """

    key: str
    tokens: int

    def note(self, bundle: Path, more: int) -> None:
        change = (self.key, str(total)) if (total := self.tokens + more) else ("--unset", self.key)
        opened(bundle).run("config", *change, ok=(0, 5))


def survey(bundle: Path, job: Job) -> Standing | None:
    """None for a bundle with no schedule, such as a library."""
    repo = opened(bundle)
    wiki, output = branch_tip(repo, WIKI), branch_tip(repo, OUTPUT)
    project = project_of(repo, wiki)
    if not (lines := schedule_of(repo, wiki)):
        return None
    total = project.money.total(line.amount for line in lines.values())
    caps = policy.parse(repo.read(f"{wiki}:{layout.POLICY}")).caps
    cap = job.setup.limits(caps).tokens if job.setup else 0
    earlier = [record for record in _records(repo, output, job) if _answers(record, job, wiki)]
    if not job.options.run_id:
        earlier = [record for record in earlier if _has_recalled_all(repo, record, output)]
    results = (_result(repo, output, record, job, caps) for record in reversed(earlier))
    key = f"sluice.held.job{fingerprint([wiki, _asked(job)])[:16]}"
    hold = Hold(key, _held(repo, key) if cap else 0)
    spent = hold.tokens + sum(record.tokens for record in earlier)
    done = next(filter(None, results), None)
    for library in project.libraries if cap and not done else ():
        shelf_of(library, repo)  # one that is missing fails here, before any tokens are held
    return Standing(project.id, project.title, project.money.code, total, cap, spent, done, hold)


def _records(repo: Repo, output: str, job: Job) -> Iterator[Record]:
    if not repo.id_of(f"{output}:{layout.RUNS}") or (job.setup and job.setup.fresh):
        return
    for run in store.run_ids(repo, output):
        if job.options.run_id in (None, run):
            yield store.read(repo, output, run_path(run), Record)


def _asked(job: Job) -> list[object]:
    options = job.options
    mandate = options.mandate.model_dump() if options.mandate else None
    models = job.setup.models if job.setup else {}
    return [mandate, options.max_proposals, options.dimensions, options.run_id, models]


def _answers(record: Record, job: Job, wiki: str) -> bool:
    """Whether the run had this job's inputs."""
    options, setup = job.options, job.setup
    if setup and setup.explore:  # the record's mandate has the explored approaches too
        given, taken = (
            set(map(repr, m.approach if m else ())) for m in (options.mandate, record.mandate)
        )
        same_mandate = given <= taken
    else:
        same_mandate = record.mandate == options.mandate
    played = {role: name for role, name in record.models.items() if role != "embedding"}
    return (
        same_mandate
        and (record.wiki, record.calculation, record.recall.inbox) == (wiki, CALCULATION, {})
        and (record.max_proposals, record.dimensions) == (options.max_proposals, options.dimensions)
        and record.proposer == (setup or options.proposer).name
        and played == (setup.models if setup else {})
    )


def _has_recalled_all(repo: Repo, record: Record, output: str) -> bool:
    """Rejections and results change a run without moving the wiki."""
    return all(
        repo.id_of(f"{record.output}:{folder}") == repo.id_of(f"{output}:{folder}")
        for folder in (layout.REJECTIONS, LEDGER)
    )


def _result(repo: Repo, output: str, record: Record, job: Job, caps: policy.Caps) -> Result | None:
    """None where running again would get further."""
    run = record.run
    stop = store.read(repo, output, run_path(run, "coverage.json"), Coverage).stop
    if not (job.options.run_id or _is_final(stop, job, caps)):
        return None
    branch: str | None = review_branch(run)
    if not repo.id_of(f"refs/heads/{branch}"):
        # A crash may have come between the run's commit and its drafts.
        recorded = already_recorded(repo, run, {})
        branch = recorded.branch if recorded else None
    package = store.read(repo, output, run_path(run, "package.json"), Package)
    return Result(run, branch, record.tokens, stop, Result.sums(package), record.lacks)


def _is_final(stop: Stop, job: Job, caps: policy.Caps) -> bool:
    if stop.limit is not None and job.setup:
        return bool(getattr(job.setup.limits(caps), stop.kind) <= stop.limit)
    return stop.kind == "finished"


def _held(repo: Repo, key: str) -> int:
    value = repo.config(key) or "0"
    if not value.isdecimal():
        raise BadInput(f"{key} is not a count of tokens. Run `git config --unset {key}`.")
    return int(value)
