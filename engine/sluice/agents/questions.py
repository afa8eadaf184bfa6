"""One question with a fixed set of answers, and the reading of a reply to it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from sluice.agents.script import Topic
from sluice.navigation.excerpts import clip, some

# Servers that do not enforce a schema let a model think aloud, or fence its answer.
# Some chat templates put the opening <think> in the prompt.
_WRAPPED = re.compile(r"(?:.*</think>)?\s*(?:```(?:json)?)?(.*?)(?:```)?", re.DOTALL)


class Unreadable(Exception):
    """A reply cannot be used. The message says why, to the model and to the record."""


@dataclass(frozen=True)
class Answer:
    choice: str
    reason: str = ""


@dataclass(frozen=True)
class Question:
    topic: Topic
    text: str
    options: Mapping[str, str]
    """What each answer means, the best first: small models mostly take the first."""
    with_reason: bool = False

    @property
    def prompt(self) -> str:
        """A server does not show the schema to the model."""
        options = "\n".join(f"- {key}: {meaning}" for key, meaning in self.options.items())
        reason = '"reason": "one sentence", ' if self.with_reason else ""
        return f'{self.text}\n{options}\nReply as JSON: {{{reason}"choice": "…"}}'

    @property
    def schema(self) -> dict[str, object]:
        reason = {"reason": {"type": "string"}} if self.with_reason else {}
        fields = {**reason, "choice": {"type": "string", "enum": list(self.options)}}
        return {"title": self.topic, "type": "object", "properties": fields, "required": [*fields]}

    def read(self, reply: str) -> Answer:
        found = _WRAPPED.fullmatch(reply.strip())
        try:
            answer = json.loads(found[1] if found else "", parse_float=str, parse_int=str)
        except ValueError, RecursionError:
            raise Unreadable("it is not JSON." if reply.strip() else "it is empty.") from None
        choice = answer.get("choice") if isinstance(answer, dict) else None
        if not isinstance(choice, str):
            raise Unreadable('it has no "choice".')
        if choice not in self.options:
            raise Unreadable(f"{clip(choice, 60)!r} is not one of: {some(self.options)}.")
        return Answer(choice, clip(str(answer.get("reason") or ""), 400))
