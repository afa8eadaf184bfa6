"""A member of a group chat whose turn may take several calls of its agent."""

from collections.abc import Awaitable, Callable

from agent_framework import Executor, Message, WorkflowContext, handler
from agent_framework_orchestrations import (  # type: ignore[attr-defined]
    GroupChatParticipantMessage,
    GroupChatRequestMessage,
    GroupChatResponseMessage,
)


class Speaker(Executor):
    """It answers the latest thing that it heard, and no more of the conversation.

    A bare agent would get all of it as `assistant` messages, which llama.cpp refuses.
    """

    def __init__(self, name: str, turn: Callable[[str], Awaitable[str]]) -> None:
        super().__init__(name)
        self._turn = turn
        self._heard = ""

    @handler
    async def hear(self, said: GroupChatParticipantMessage, ctx: WorkflowContext) -> None:
        self._heard = said.messages[-1].text if said.messages else ""

    @handler
    async def speak(
        self, request: GroupChatRequestMessage, ctx: WorkflowContext[GroupChatResponseMessage]
    ) -> None:
        said = await self._turn(request.additional_instruction or self._heard)
        message = Message("assistant", [said], author_name=self.id)
        await ctx.send_message(GroupChatResponseMessage(message))
