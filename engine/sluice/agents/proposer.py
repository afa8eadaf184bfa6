"""The agents as a proposer: several debates at a time, under one meter."""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import asdict

from okf_tools.errors import EnvironmentFailed
from sluice.agents.debate import Debate, reviewed
from sluice.agents.meter import Stopped
from sluice.agents.session import Session
from sluice.agents.setup import Setup
from sluice.agents.transcript import Transcript
from sluice.proposals.proposal import Proposal
from sluice.runs.artefacts import Stop
from sluice.runs.bench import Bench, Brief, Work

_ROOM = 8_000
"""The tokens that must be left for each debate under way. With fewer, debates take turns, so that
a cap leaves one unfinished and not several."""


class Agents:
    def __init__(self, setup: Setup, session: Session | None = None) -> None:
        """A `session` carries on what was spent and recorded before. Else each run has its own."""
        self.name = setup.name
        self._setup = setup
        self._session = session

    def propose(self, briefs: Sequence[Brief], bench: Bench) -> Work:
        session = self._session or Session(self._setup, bench.wiki.policy.caps, Transcript())
        for name in self._setup.script.strangers(briefs) if self._setup.script else ():
            session.report(f"The script has replies for {name}, which this run does not take up.")
        agenda = _Agenda(session, briefs, bench)
        session.run(agenda.work)
        return Work(
            agenda.done,
            session.meter.stop or Stop(),
            session.meter.tokens,
            self._setup.models,
            asdict(session.caps),
            session.transcript.files(),
        )


class _Agenda:
    def __init__(self, session: Session, briefs: Sequence[Brief], bench: Bench) -> None:
        self.done: dict[str, Proposal] = {}
        self._session = session
        self._bench = bench
        self._count = len(briefs)
        self._settled: list[Proposal] = []
        self._waiting: deque[Brief] = deque()
        for brief in briefs:
            top = bench.top(brief)
            if _is_debatable(brief, top):
                self._waiting.append(brief)
            elif session.setup.proposal_reviewer:
                self._settled.append(top)
            else:
                self.done[brief.approach.id] = top

    async def work(self) -> None:
        setup = self._session.setup
        workers = 1 if setup.proposal_reviewer else min(setup.concurrency, len(self._waiting))
        await asyncio.gather(*map(self._take_turns, range(workers)))
        for proposal in self._settled:
            with suppress(Stopped):
                self.done[proposal.approach], _ = reviewed(self._session, proposal, self._bench)

    async def _take_turns(self, others: int) -> None:
        session, meter = self._session, self._session.meter
        while self._waiting:
            if others and meter.tokens + (others + 1) * _ROOM > session.caps.tokens:
                return
            brief = self._waiting.popleft()
            if not meter.stop or brief.approach.id in session.transcript.paid_approaches:
                with suppress(Stopped):
                    await self._debate(brief)

    async def _debate(self, brief: Brief) -> None:
        session, name = self._session, brief.approach.id
        try:
            self.done[name] = proposal = await Debate(session, brief, self._bench).settle()
        except EnvironmentFailed as error:  # the solver's, say: what was paid for is still kept
            session.meter.fail(str(error))
        session.report(f"[{len(self.done)}/{self._count}] {name}: {proposal.outcome}")


def _is_debatable(brief: Brief, top: Proposal) -> bool:
    """A price finding has no reasoning to check, and an expert's verdict outranks any model."""
    has_options = brief.approach.change or brief.lead.lines or brief.lead.candidates
    return bool(has_options) and top.kind == "design" and not top.judged
