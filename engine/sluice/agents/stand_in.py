"""A chat client that answers from a script, through the same layers as a real one."""

from collections.abc import Awaitable, Iterable, Mapping, Sequence
from typing import Any

from agent_framework import (
    BaseChatClient,
    ChatMiddlewareLayer,
    ChatResponse,
    FunctionInvocationLayer,
    Message,
    UsageDetails,
)
from agent_framework.observability import ChatTelemetryLayer

from sluice.agents.messages import TOOL_LOOP, offered, response_of, sent
from sluice.agents.script import ScriptedReply, Topic
from sluice.agents.transcript import Reply

_BYTES_IN_A_TOKEN = 3.5


class StandIn(
    FunctionInvocationLayer[Any],
    ChatMiddlewareLayer[Any],
    ChatTelemetryLayer[Any],
    BaseChatClient[Any],
):
    def __init__(self, left: list[ScriptedReply], topic: Topic, obvious: Iterable[Reply]) -> None:
        """It takes its replies out of `left`, and with none there gives the obvious ones."""
        super().__init__(function_invocation_configuration=TOOL_LOOP)
        self._left = left
        self._topic = topic
        self._obvious = iter(obvious)

    def _inner_get_response(
        self, *, messages: Sequence[Message], options: Mapping[str, Any], **_: Any
    ) -> Awaitable[ChatResponse]:
        async def respond() -> ChatResponse:
            reply = self._next()
            response = response_of(reply, messages)
            tools = offered({"tools": options.get("tools")})
            response.usage_details = UsageDetails(
                input_token_count=_tokens(*sent(messages, options), tools),
                output_token_count=_tokens(reply.text, *map(str, reply.tools)),
            )
            return response

        return respond()

    def _next(self) -> Reply:
        scripted = next((each for each in self._left if each.to == self._topic), None)
        if scripted and not scripted.always:
            self._left.remove(scripted)
        return scripted.reply if scripted else next(self._obvious, Reply())


def _tokens(*texts: str) -> int:
    return 1 + int(sum(len(text.encode()) for text in texts) / _BYTES_IN_A_TOKEN)
