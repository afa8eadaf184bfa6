"""Every call of a model passes here: reused if it can be, and else capped and counted."""

import asyncio
from collections.abc import Awaitable, Callable

from agent_framework import ChatContext, ChatMiddleware, ChatResponse
from agent_framework.exceptions import ChatClientException

from sluice.agents.backends import Role
from sluice.agents.messages import offered, reply_of, response_of, sent
from sluice.agents.questions import Unreadable
from sluice.agents.script import Topic
from sluice.agents.session import Session
from sluice.agents.transcript import Call
from sluice.proposals.identity import fingerprint

_TEMPLATE_TOKENS = 50
_FEWEST_BYTES_IN_A_TOKEN = 2


class Metering(ChatMiddleware):
    def __init__(self, session: Session, role: Role, approach: str, topic: Topic) -> None:
        self._session = session
        self._meter = session.meter
        self._backend = session.setup.backends[role]
        self._about = {"approach": approach, "role": role, "topic": topic}

    async def process(self, context: ChatContext, call_next: Callable[[], Awaitable[None]]) -> None:
        options, transcript = context.options or {}, self._session.transcript
        prompt, extras = sent(context.messages, options), offered(options)
        backend = self._backend
        key = fingerprint([backend.model, backend.longest_reply, self._about, prompt, extras])[:24]
        if reply := transcript.reuse(key):
            context.result = response_of(reply, context.messages)
            cost: dict[str, int] = {"reused": True}
        else:
            size = sum(len(part.encode()) for part in (*prompt, extras))
            most = size // _FEWEST_BYTES_IN_A_TOKEN + _TEMPLATE_TOKENS + backend.longest_reply
            async with self._meter.call(most):
                await self._send(call_next)
                assert isinstance(context.result, ChatResponse)
                reply, cost = reply_of(context.result), self._usage(context.result)
                self._meter.count(sum(cost.values()), most)
        transcript.entries.append(Call(**self._about, key=key, prompt=prompt, reply=reply, **cost))
        if "reused" not in cost:
            self._meter.count_tool_calls(len(reply.tools))

    async def _send(self, call_next: Callable[[], Awaitable[None]]) -> None:
        backend = self._backend
        try:
            async with asyncio.timeout(backend.timeout):
                await call_next()
        except TimeoutError:
            self._meter.fail(
                f"{backend.url} gave no reply in {backend.timeout} s. "
                "Raise --timeout, or lower --concurrency."
            )
        except ChatClientException as error:
            from sluice.agents.clients import explain, refuses_the_prompt

            if refuses_the_prompt(error.__cause__):
                raise PromptRefused(explain(error.__cause__, backend)) from None
            self._meter.fail(explain(error.__cause__, backend))

    def _usage(self, response: ChatResponse) -> dict[str, int]:
        usage = response.usage_details or {}
        read, written = usage.get("input_token_count"), usage.get("output_token_count")
        if not (isinstance(read, int) and isinstance(written, int)) or read < 1 or written < 0:
            self._meter.fail(
                f"{self._backend.url} did not say how many tokens a reply took, so no cap can be "
                "kept. Use a server that reports `usage`."
            )
        total = usage.get("total_token_count")
        if isinstance(total, int):  # some services count reasoning in the total alone
            written = max(written, total - read)
        return {"tokens_in": read, "tokens_out": written}


class PromptRefused(Unreadable):
    """The server will not take this prompt, so it is no use to send it again."""
