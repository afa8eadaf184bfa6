"""One count of tokens, tool calls and time for a whole run, however many debates are under way."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NoReturn

from sluice.runs.artefacts import Stop
from sluice_gate.policy import Caps


class Stopped(Exception):
    """The run can make no more calls. The meter says why."""


class Meter:
    def __init__(self, caps: Caps) -> None:
        self.caps = caps
        self.tokens = 0
        self.tool_calls = 0
        self.stop: Stop | None = None
        self._reserved = 0
        self._excess = 0
        self._started = time.monotonic()
        self._waiting: list[asyncio.Event] = []

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def halt(self, stop: Stop) -> NoReturn:
        """The first reason stands."""
        self.stop = self.stop or stop
        raise Stopped

    def fail(self, detail: str) -> NoReturn:
        self.halt(Stop(kind="environment", detail=detail))

    @asynccontextmanager
    async def call(self, size: int) -> AsyncIterator[None]:
        """Set tokens aside for a call. Calls under way may leave room, so they are waited for."""
        while (
            self._reserved and self.tokens + self._reserved + size + self._excess > self.caps.tokens
        ):
            self._waiting.append(settled := asyncio.Event())
            await settled.wait()
        if self.tokens + (most := size + self._excess) > self.caps.tokens:
            detail = f"The next call could take {most:,} tokens, which the cap does not cover."
            self._exceed("tokens", self.tokens, detail)
        self._reserved += most
        try:
            async with self.clock():
                yield
        finally:
            self._reserved -= most
            while self._waiting:
                self._waiting.pop(0).set()

    @asynccontextmanager
    async def clock(self) -> AsyncIterator[None]:
        """Start nothing once the run has stopped, and cut off what outlasts the cap on time."""
        if self.stop:
            raise Stopped
        limit = asyncio.timeout(left := self.caps.seconds - self.seconds)
        try:
            if left > 0:
                async with limit:
                    yield
                return
        except TimeoutError:
            if not limit.expired():
                raise
        self._exceed("seconds", round(self.seconds), "The time ran out.")

    def count(self, tokens: int, size: int) -> None:
        """Some servers add to each prompt. What one call overran by, later ones are allowed."""
        self.tokens += tokens
        self._excess = max(self._excess, tokens - size)

    def count_tool_calls(self, calls: int) -> None:
        if self.tool_calls + calls > self.caps.tool_calls:
            self._exceed("tool_calls", self.tool_calls, "A model asked for more tool calls.")
        self.tool_calls += calls

    @contextmanager
    def paused(self) -> Iterator[None]:
        """A person's time is not the run's."""
        since = time.monotonic()
        yield
        self._started += time.monotonic() - since

    def _exceed(self, cap: str, observed: int, detail: str) -> NoReturn:
        self.halt(Stop(kind=cap, limit=getattr(self.caps, cap), observed=observed, detail=detail))
