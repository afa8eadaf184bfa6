"""Starts a run, with a model or without. Only a run with one imports Agent Framework."""

from dataclasses import replace
from typing import TYPE_CHECKING

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.runs import store
from sluice.runs.artefacts import Stop
from sluice.runs.recording import Recorded, already_recorded
from sluice.runs.run import Options, run
from sluice_gate.layout import WIKI, branch_tip

if TYPE_CHECKING:
    from sluice.agents.session import Session
    from sluice.agents.setup import Setup

_EXIT_CODES = {"finished": 0, "environment": 4, "interrupt": 130}
_CAPPED = 3


def launch(repo: Repo, options: Options, setup: Setup | None) -> Recorded:
    """Do a run and record it, even if it stops early: see `run.coverage.stop`."""
    if setup is None:
        return run(repo, options)
    setup.check()
    if done := _done_before(repo, options, setup):
        return done
    return run(repo, with_agents(repo, options, setup)[0])


def with_agents(repo: Repo, options: Options, setup: Setup) -> tuple[Options, Session]:
    """The options with the agents as proposer, and with the approaches that they explored."""
    from sluice.agents.exploring import explore
    from sluice.agents.proposer import Agents
    from sluice.agents.session import Session
    from sluice.agents.transcript import Transcript, calls_of

    wiki = Wiki(repo, branch_tip(repo, WIKI))
    earlier = (calls_of(repo, run) for run in _resumed(repo, setup))
    session = Session(setup, wiki.policy.caps, Transcript(earlier))
    if setup.explore and wiki.schedule:
        options = replace(options, mandate=explore(session, wiki, options))
    return replace(options, proposer=Agents(setup, session)), session


def exit_code(stop: Stop) -> int:
    return _EXIT_CODES.get(stop.kind, _CAPPED)


def explain(stop: Stop) -> str:
    """Why a run stopped, and how to go on."""
    again = "Give the command again, as a new run: no reply is paid for twice."
    if stop.limit is None:
        return f"Stopped. {stop.detail} The finished approaches are recorded. {again}"
    cap, flag = stop.kind.replace("_", " "), f"--max-{stop.kind.replace('_', '-')}"
    return (
        f"Stopped by the cap on {cap}, at {stop.observed:,} of {stop.limit:,}. {stop.detail} "
        f"The finished approaches are recorded, and {flag} raises the cap. {again}"
    )


def _resumed(repo: Repo, setup: Setup) -> list[str]:
    """A script costs nothing, and may have been edited since."""
    from sluice.agents.transcript import stopped_runs

    if setup.resume:
        return [store.load(repo, setup.resume).id]
    return [] if setup.fresh or setup.script is not None else stopped_runs(repo)


def _done_before(repo: Repo, options: Options, setup: Setup) -> Recorded | None:
    """Found out before a token is spent."""
    inputs = {"wiki": branch_tip(repo, WIKI), "proposer": setup.name}
    if not (done := already_recorded(repo, options.run_id, inputs)):
        if (options.run_id or "").casefold() in map(str.casefold, store.run_ids(repo)):
            raise BadInput(f"There is a run {options.run_id} already. Give a new run id.")
        return None
    played = {role: name for role, name in done.run.record.models.items() if role != "embedding"}
    if played != setup.models:
        raise BadInput(f"Run {options.run_id} exists, with other models. Give a new run id.")
    return done if setup.explore else None
