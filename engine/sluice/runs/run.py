"""One run, from top to bottom."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.proposals.approach import Mandate
from sluice.recall.sources import recall
from sluice.runs.artefacts import Record, Run
from sluice.runs.bench import Bench, Builtin, Proposer
from sluice.runs.coverage import cover
from sluice.runs.planning import plan
from sluice.runs.recording import Recorded, already_recorded, record
from sluice.validator.totals import package
from sluice_gate.layout import OUTPUT, POLICY, PRICES, SCHEDULE, WIKI, branch_tip


@dataclass(frozen=True)
class Options:
    mandate: Mandate | None = None
    run_id: str | None = None
    max_proposals: int | None = None
    inbox: Path | None = None
    dimensions: tuple[str, ...] = ()
    proposer: Proposer = field(default_factory=Builtin)


def run(repo: Repo, options: Options) -> Recorded:
    """Do a run and record it. Repeating a run's id finishes what a crash left undone."""
    inputs = {
        "wiki": branch_tip(repo, WIKI),
        "mandate": options.mandate,
        "proposer": options.proposer.name,
        "max_proposals": options.max_proposals,
        "dimensions": options.dimensions,
    }
    return already_recorded(repo, options.run_id, inputs) or record(repo, preview(repo, options))


def unseen_edits(repo: Repo) -> str | None:
    """A warning, where the user may expect a run to see what it will not."""
    folder = repo.checked_out_at(WIKI)
    query = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    status = (
        Repo(folder).run(*query, env={"GIT_OPTIONAL_LOCKS": "0"})
        if folder and folder.is_dir()
        else b""
    )
    paths = [os.fsdecode(entry[3:]) for entry in status.split(b"\0")]
    if read := [p for p in paths if p.endswith(".md") or p in (POLICY, SCHEDULE, PRICES)]:
        more = f" and {len(read) - 1} more" if read[1:] else ""
        return (
            f"A run reads only what is committed, so it does not see the edits to {read[0]}{more}."
        )
    return None


def preview(repo: Repo, options: Options) -> Run:
    """A run's results. Nothing is written."""
    wiki, output = Wiki(repo, branch_tip(repo, WIKI)), branch_tip(repo, OUTPUT)
    if not wiki.schedule:
        raise BadInput("The wiki has no cost schedule. Add one with `sluice import schedule FILE`.")
    memory, recalled = recall(repo, wiki, output, options.inbox)
    scope = wiki.dimensions.scope(options.dimensions, wiki.schedule.values())
    bench = Bench(wiki, memory, options.proposer.name, scope)
    agenda = plan(bench, options.mandate, options.max_proposals)
    work = options.proposer.propose(agenda.briefs, bench)
    proposals, coverage = cover(agenda, work, bench)
    chosen = package(list(proposals.values()), wiki.project, wiki.policy.tolerances.correlation)
    inputs = Record(
        run=options.run_id or "",
        wiki=wiki.commit,
        output=output,
        project=wiki.project.title,
        currency=wiki.project.money.code,
        terms=wiki.project,
        schedule_total=wiki.project.money.total(line.amount for line in wiki.schedule.values()),
        mandate=options.mandate,
        max_proposals=options.max_proposals,
        dimensions=options.dimensions,
        recall=recalled,
        proposer=bench.proposer,
        models={**work.models, **({"embedding": wiki.finder.model} if wiki.finder.model else {})},
        caps=work.caps,
        tokens=work.tokens,
        lacks=wiki.lacks,
    )
    return Run(inputs, coverage, chosen, proposals, work.transcripts)
