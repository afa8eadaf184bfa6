"""Checks a run's whole set-up. It calls no model and writes nothing."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from okf_tools.git import Repo
from sluice.runs import store
from sluice.runs.run import Options, preview

if TYPE_CHECKING:
    from sluice.agents.setup import Setup


@dataclass(frozen=True)
class DryRun:
    approaches: int
    warnings: list[str]
    tokens: int = 0
    """If each first choice stands."""
    models: dict[str, str] = field(default_factory=dict)
    caps: dict[str, int] = field(default_factory=dict)
    mcp_tools: list[str] = field(default_factory=list)


def dry_run(repo: Repo, options: Options, setup: Setup | None) -> DryRun:
    if setup:
        setup.check()
        found = _with_models(repo, options, setup)
    else:
        run = preview(repo, options)
        found = DryRun(len([*run.by_approach()]), [*run.record.lacks])
    if options.run_id in store.run_ids(repo):
        found.warnings.append(f"There is a run {options.run_id} already, so none would be made.")
    return found


def _with_models(repo: Repo, options: Options, setup: Setup) -> DryRun:
    from msgspec.structs import asdict

    from sluice.agents.clients import probe
    from sluice.agents.estimating import estimate
    from sluice.agents.session import Session
    from sluice.agents.transcript import Transcript

    found = estimate(repo, options, setup)
    session, warnings = Session(setup, found.caps, Transcript()), [found.warning]

    async def probe_each() -> None:
        for backend in dict.fromkeys(setup.cast.values()) if setup.script is None else ():
            warnings.append(await probe(backend, setup))

    session.run(probe_each)
    session.pass_on_interrupt()
    return DryRun(
        found.approaches,
        list(filter(None, warnings)),
        found.tokens,
        setup.models,
        asdict(found.caps),
        [tool.name for tool in session.mcp_tools],
    )
