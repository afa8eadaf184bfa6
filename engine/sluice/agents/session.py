"""What the agents of one run share: the meter, the transcript and the open connections."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, suppress
from typing import Any

from agent_framework import FunctionTool, SupportsChatGetResponse

from sluice.agents.backends import Backend, Role
from sluice.agents.meter import Meter, Stopped
from sluice.agents.script import ScriptedReply, Topic
from sluice.agents.setup import Review, Reviewer, Setup
from sluice.agents.stand_in import StandIn
from sluice.agents.tracing import traced
from sluice.agents.transcript import Reply, Reviewed, Transcript
from sluice.runs.artefacts import Stop
from sluice_gate.policy import Caps

# They log, with tracebacks, what is reported here as a stop or a refusal.
for _library in ("agent_framework", "agent_framework_orchestrations", "azure", "mcp"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


class Session:
    def __init__(self, setup: Setup, policy: Caps, transcript: Transcript) -> None:
        setup.check()
        self.setup = setup
        self.policy = policy
        self.caps = setup.limits(policy)
        self.meter = Meter(self.caps)
        self.transcript = transcript
        self.mcp_tools: list[FunctionTool] = []
        self._clients: dict[Backend, SupportsChatGetResponse[Any]] = {}
        self._scripts: dict[str, list[ScriptedReply]] = {}

    def run(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do the work with every connection open. If it ends early, the meter says why."""

        async def connected() -> None:
            async with AsyncExitStack() as connections:
                await self._connect(connections)
                with suppress(Stopped):
                    await work()

        try:
            with traced(self.setup):
                asyncio.run(connected())
        except KeyboardInterrupt:
            self.meter.stop = Stop(kind="interrupt", detail="The run was interrupted.")

    def pass_on_interrupt(self) -> None:
        """For work that records nothing, and so has nothing to keep."""
        if self.meter.stop and self.meter.stop.kind == "interrupt":
            raise KeyboardInterrupt

    def client(
        self, role: Role, approach: str, topic: Topic, obvious: Iterable[Reply]
    ) -> SupportsChatGetResponse[Any]:
        if (script := self.setup.script) is None:
            return self._clients[self.setup.backends[role]]
        own = [reply for reply in script.reply if reply.approach in (None, approach)]
        return StandIn(self._scripts.setdefault(approach, own), topic, obvious)

    def review(self, reviewer: Reviewer, approach: str, shown: str) -> Review:
        """The end of input is never consent: it stops the run."""
        if self.meter.stop and self.meter.stop.kind == "interrupt":
            raise Stopped
        with self.meter.paused():
            review = reviewer(shown)
        if review is None:
            self.meter.stop = Stop(kind="interrupt", detail="A review was left unanswered.")
            raise Stopped
        self.transcript.entries.append(
            Reviewed(approach=approach, role="person", shown=shown, **vars(review))
        )
        return review

    def report(self, news: str) -> None:
        if self.setup.progress:
            self.setup.progress(f"{news} ({self.meter.tokens:,} of {self.caps.tokens:,} tokens)")

    async def _connect(self, connections: AsyncExitStack) -> None:
        """The libraries take a second to import, which a scripted run can do without."""
        if self.setup.script is None:
            from sluice.agents.clients import chat_client, service

            for backend in dict.fromkeys(self.setup.cast.values()):
                server = await connections.enter_async_context(service(backend, self.setup))
                self._clients[backend] = chat_client(backend, server)
        if self.setup.mcp_servers:
            from sluice.agents.mcp_servers import allowed_tools

            self.mcp_tools = await allowed_tools(self.setup, connections)
