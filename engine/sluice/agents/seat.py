"""One role's agent on one approach. Each question starts afresh, so no prompt grows."""

import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import wraps
from itertools import repeat
from typing import Any

from agent_framework import (
    Agent,
    ContextProvider,
    FunctionInvocationContext,
    FunctionMiddleware,
    FunctionTool,
    MiddlewareTermination,
)

from sluice.agents.backends import Role
from sluice.agents.messages import storable
from sluice.agents.metering import Metering, PromptRefused
from sluice.agents.prompts import prompt
from sluice.agents.questions import Answer, Question, Unreadable
from sluice.agents.script import Topic
from sluice.agents.session import Session
from sluice.agents.transcript import Reply, ToolCall, ToolUse, Unparsed
from sluice.navigation.excerpts import PAGE, clip
from sluice.navigation.navigator import Tool


class Seat:
    def __init__(
        self, session: Session, role: Role, approach: str, context: Sequence[ContextProvider] = ()
    ) -> None:
        self.session = session
        self.role = role
        self.approach = approach
        self._context = context

    async def ask(self, question: Question) -> Answer:
        first = Reply(text=json.dumps({"choice": next(iter(question.options))}))
        return await self.reply(
            question.topic, question.prompt, question.read, repeat(first), schema=question.schema
        )

    async def reply[T](
        self,
        topic: Topic,
        text: str,
        read: Callable[[str], T],
        obvious: Iterable[Reply],
        *,
        schema: dict[str, object] | None = None,
        tools: Sequence[Tool] = (),
        is_done: Callable[[], bool] = lambda: False,
    ) -> T:
        """Ask until `read` takes the reply, each time with the reason why the last was no use.

        `obvious` is what a scripted run answers where its script is silent.
        """
        asked, session = text, self.session
        backend = session.setup.backends[self.role]
        options: Any = {
            **backend.options,
            "response_format": schema if backend.structured else None,
        }
        for _ in range(session.caps.attempts):
            agent = Agent(
                session.client(self.role, self.approach, topic, obvious),
                prompt(self.role),
                name=self.role,
                tools=[*map(_in_turn, tools), *session.mcp_tools] if tools else None,
                context_providers=self._context,
                middleware=[
                    Metering(session, self.role, self.approach, topic),
                    _Tools(self, is_done),
                ],
            )
            said, is_cut = "", False
            try:
                response = await agent.run(asked, options=options.copy())
                said = storable(response.messages[-1].text) if response.messages else ""
                is_cut = response.finish_reason == "length"
                return read(said)
            except Unreadable as error:
                reason = f"{error} It was cut off at `reply_tokens`." if is_cut else str(error)
                session.transcript.entries.append(
                    Unparsed(**self.about, topic=topic, reply=said, reason=reason)
                )
                if isinstance(error, PromptRefused):
                    raise
            asked = prompt("retry", question=text, reason=reason)
        raise Unreadable(reason)

    @property
    def about(self) -> dict[str, str]:
        return {"approach": self.approach, "role": self.role}


def _in_turn(tool: Tool) -> Callable[..., Awaitable[str]]:
    """The framework would give a plain function a thread, and the debates share one wiki."""

    @wraps(tool)
    async def call(**arguments: object) -> str:
        return tool(**arguments)

    return call


class _Tools(FunctionMiddleware):
    """Records each tool call, bounds its result, and ends the turn once its work is done."""

    def __init__(self, seat: Seat, is_done: Callable[[], bool]) -> None:
        self._seat = seat
        self._is_done = is_done

    async def process(
        self, context: FunctionInvocationContext, call_next: Callable[[], Awaitable[None]]
    ) -> None:
        try:
            async with self._seat.session.meter.clock():
                await call_next()
            result = "\n".join(
                part.text or "" for part in FunctionTool.parse_result(context.result)
            )
        except Exception as error:  # the framework would tell the model only "Function failed"
            result = f"Refused: {clip(str(error), 300)}"
        context.result = result = storable(result[: PAGE + 500])
        call = ToolCall.of(context.function.name, **dict(context.arguments))
        entry = ToolUse(**self._seat.about, call=call, result=result)
        self._seat.session.transcript.entries.append(entry)
        if self._is_done():
            raise MiddlewareTermination(result=result)
