"""Which model plays which role, and where it is served."""

import os
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import PositiveInt, model_validator

from okf_tools.errors import BadInput
from sluice.agents.files import TomlFile
from sluice.agents.hosts import host_of, is_local
from sluice.models import Model
from sluice.proposals.approach import Name

Role = Literal["proposer", "checker", "explorer"]
Drive = Literal["questions", "tools"]
ROLES: tuple[Role, ...] = get_args(Role)

_OPENAI = "api.openai.com"


class Backend(Model):
    model: Name
    base_url: str
    kind: Literal["openai", "azure"] = "openai"
    api_key_env: Name | None = None
    """The environment variable that holds its key."""
    drive: Drive = "questions"
    structured: bool = True
    """Whether its server takes a JSON Schema for the reply."""
    reply_tokens: PositiveInt | None = None
    timeout: PositiveInt = 300
    """For one call, in seconds."""

    @property
    def url(self) -> str:
        """Azure serves OpenAI's own protocol under /openai/v1, and others under /v1."""
        url = self.base_url.partition("?")[0].rstrip("/").removesuffix("/chat/completions")
        if self.kind == "azure":
            return url.partition("/openai/")[0].removesuffix("/openai") + "/openai/v1"
        return url if url.count("/") > 2 else f"{url}/v1"

    @property
    def options(self) -> dict[str, Any]:
        """OpenAI's reasoning models refuse a temperature and take only `max_completion_tokens`,
        which the framework makes of `max_tokens`. Ollama knows only the older name."""
        if self.kind == "azure" or host_of(self.base_url) == _OPENAI:
            return {"max_tokens": self.longest_reply}
        return {"temperature": 0, "extra_body": {"max_tokens": self.longest_reply}}

    @property
    def longest_reply(self) -> int:
        """In tokens. A hosted model may spend many on reasoning before it answers."""
        return self.reply_tokens or (300 if is_local(self.base_url) else 2_000)

    def key(self) -> str | None:
        """Only OpenAI's own service gets OPENAI_API_KEY without being told to."""
        is_home = self.base_url.startswith("https:") and host_of(self.base_url) == _OPENAI
        if not (variable := self.api_key_env or ("OPENAI_API_KEY" if is_home else None)):
            return None
        key = os.environ.get(variable, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            # A name that is not a variable's may be the key itself, pasted in the wrong place.
            named = variable if variable.isidentifier() and variable.isupper() else "named for it"
            raise BadInput(f"Put the key for {self.url} in the environment variable {named}.")
        return key


class ModelMap(TomlFile):
    model: dict[str, Backend]
    roles: dict[Role, str] = {}  # noqa: RUF012

    @model_validator(mode="before")
    @classmethod
    def _named_after_their_tables(cls, table: dict[str, object]) -> dict[str, object]:
        if isinstance(models := table.get("model"), dict):
            named = {n: {"model": n, **m} if isinstance(m, dict) else m for n, m in models.items()}
            return {**table, "model": named}
        return table

    def cast(self, chosen: str | None, where: Path) -> dict[Role, Backend]:
        """The command line's choice plays the proposer, and so does any role that is not given."""
        only = next(iter(self.model)) if len(self.model) == 1 else None
        proposer = chosen or self.roles.get("proposer") or only
        names = {role: self.roles.get(role, proposer) for role in ROLES}
        names["proposer"] = proposer
        for role, name in names.items():
            if name not in self.model:
                lack = f"has no model {name!r}" if name else f"names no {role} under [roles]"
                raise BadInput(f"{where} {lack}. Its models: {', '.join(self.model) or 'none'}.")
        return {role: self.model[name or ""] for role, name in names.items()}
