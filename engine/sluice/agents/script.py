"""Replies that are written beforehand, in place of a model's."""

import json
from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import model_validator

from sluice.agents.files import TomlFile
from sluice.agents.transcript import Reply, ToolCall
from sluice.models import Model
from sluice.proposals.approach import Name
from sluice.runs.bench import Brief

Topic = Literal["lines", "clause", "ruling", "tools", "plan", "next", "suggest"]


class ScriptedReply(Model):
    to: Topic
    approach: Name | None = None
    always: bool = False
    """Otherwise it is given once for each approach."""
    choice: str | None = None
    reason: str | None = None
    text: str | None = None
    tool: str | None = None
    arguments: dict[str, Any] = {}  # noqa: RUF012

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if [self.choice, self.text, self.tool].count(None) != 2:
            raise ValueError("give one of `choice`, `text` and `tool`")
        return self

    @property
    def reply(self) -> Reply:
        if self.tool:
            return Reply(tools=(ToolCall.of(self.tool, **self.arguments),))
        answer = self.model_dump(include={"choice", "reason"}, exclude_none=True)
        return Reply(text=json.dumps(answer) if self.text is None else self.text)


class Script(TomlFile):
    reply: tuple[ScriptedReply, ...] = ()

    def strangers(self, briefs: Iterable[Brief]) -> list[str]:
        """The approaches that it names and the run lacks."""
        named = {reply.approach for reply in self.reply if reply.approach}
        return sorted(named - {brief.approach.id for brief in briefs})
