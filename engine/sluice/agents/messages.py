"""Between Agent Framework's messages and the plain values of a transcript."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from agent_framework import ChatResponse, Content, FunctionInvocationConfiguration, Message

from sluice.agents.transcript import Reply, ToolCall

TOOL_LOOP = FunctionInvocationConfiguration(max_iterations=8, allow_concurrent_invocation=False)
"""By default one turn may call its model 41 times, and run its tools in any order."""


def sent(messages: Sequence[Message], options: Mapping[str, Any]) -> tuple[str, ...]:
    """The prompt as text. The provider's random ids of tool calls are left out."""
    parts = [f"{m.role}: {_shown(content)}" for m in messages for content in m.contents]
    return (f"system: {options.get('instructions')}", *map(storable, parts))


def offered(options: Mapping[str, Any]) -> str:
    """What goes with a prompt: the schema of the reply, and the tools."""
    tools = [tool.to_json_schema_spec() for tool in options.get("tools") or ()]
    return json.dumps([options.get("response_format"), tools], sort_keys=True)


def reply_of(response: ChatResponse) -> Reply:
    contents = (content for message in response.messages for content in message.contents)
    return Reply(
        text=storable(response.text),
        tools=tuple(_tool_call(c) for c in contents if c.type == "function_call"),
        cut_off=response.finish_reason == "length",
    )


def response_of(reply: Reply, after: Sequence[Message]) -> ChatResponse:
    contents = [Content.from_text(reply.text)] if reply.text else []
    for at, call in enumerate(reply.tools):
        identity = f"c{len(after):04}{at:04}"  # some services take only nine letters and digits
        contents.append(Content.from_function_call(identity, call.name, arguments=call.arguments))
    return ChatResponse(
        messages=[Message("assistant", contents)],
        finish_reason="length" if reply.cut_off else "stop",
    )


def storable(text: str) -> str:
    """JSON can carry half of a character, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _tool_call(content: Content) -> ToolCall:
    given = content.arguments
    arguments = given if isinstance(given, str) else json.dumps(given or {})
    return ToolCall(name=storable(content.name or ""), arguments=storable(arguments))


def _shown(content: Content) -> str:
    if content.type == "function_call":
        call = _tool_call(content)
        return f"{call.name}({call.arguments})"
    return str((content.result if content.type == "function_result" else content.text) or "")
