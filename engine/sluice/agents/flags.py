"""From a command line's flags to a set-up. Flags that contradict each other are refused."""

from dataclasses import dataclass
from pathlib import Path

from okf_tools.errors import BadInput
from sluice.agents.backends import ROLES, Backend, Drive, ModelMap, Role
from sluice.agents.hosts import host_of
from sluice.agents.script import Script
from sluice.agents.setup import AzureCredential, Setup, stand_ins
from sluice_gate.policy import Caps

_EXCLUSIVE = (
    ("scripted_replies", ("model", "models", "base_url", "api_key_env", "azure_credential")),
    ("models", ("base_url", "api_key_env")),
    ("resume", ("fresh",)),
)
_UNUSED_ADDRESS = "http://localhost"


@dataclass(frozen=True)
class Flags:
    model: str | None = None
    base_url: str | None = None
    models: Path | None = None
    scripted_replies: Path | None = None
    api_key_env: str | None = None
    azure_credential: AzureCredential | None = None
    drive: Drive | None = None
    timeout: int | None = None
    allow_host: tuple[str, ...] = ()
    mcp: tuple[str, ...] = ()
    mcp_tool: tuple[str, ...] = ()
    concurrency: int | None = None
    max_rounds: int | None = None
    max_attempts: int | None = None
    max_tokens: int | None = None
    max_tool_calls: int | None = None
    max_seconds: int | None = None
    explore: bool = False
    explore_rounds: int | None = None
    resume: str | None = None
    fresh: bool = False
    trace: bool = False

    def setup(self, *, offline: bool = False) -> Setup:
        """`offline` is for a command that calls no server, and so needs no address."""
        self._check()
        caps = {cap: getattr(self, f"max_{cap}") for cap in Caps.__struct_fields__}
        own = {key: value for key in ("drive", "timeout") if (value := getattr(self, key))}
        return Setup(
            {role: backend.replace(**own) for role, backend in self._backends(offline).items()},
            script=Script.load(self.scripted_replies) if self.scripted_replies else None,
            allowed_hosts=self.allow_host,
            azure_credential=self.azure_credential,
            caps={cap: limit for cap, limit in caps.items() if limit},
            concurrency=self.concurrency or Setup.concurrency,
            mcp_servers=self.mcp,
            mcp_tools=self.mcp_tool,
            trace=self.trace,
            explore=(self.explore_rounds or 5) if self.explore else 0,
            resume=self.resume,
            fresh=self.fresh,
        )

    def _check(self) -> None:
        if not (self.model or self.models or self.scripted_replies):
            given = next((name for name, value in vars(self).items() if value), None)
            needs = f"{_flag(given)} needs a model" if given else "Name a model"
            raise BadInput(f"{needs}: --model NAME --base-url URL, or --models FILE.")
        for one, others in _EXCLUSIVE:
            for other in others:
                if getattr(self, one) and getattr(self, other):
                    raise BadInput(f"Give {_flag(one)} or {_flag(other)}, not both.")
        if self.explore_rounds and not self.explore:
            raise BadInput("--explore-rounds needs --explore.")

    def _backends(self, offline: bool) -> dict[Role, Backend]:
        if self.scripted_replies:
            return stand_ins()
        if self.models:
            return ModelMap.load(self.models).cast(self.model, self.models)
        if not (self.base_url or offline):
            raise BadInput(
                f"Say where {self.model} is served, with --base-url: http://127.0.0.1:8080/v1 "
                "for llama.cpp, or http://127.0.0.1:11434/v1 for Ollama."
            )
        url = self.base_url or _UNUSED_ADDRESS
        is_azure = self.azure_credential or host_of(url).endswith(".azure.com")
        table = {"model": self.model, "base_url": url, "api_key_env": self.api_key_env}
        backend = Backend.read({**table, "kind": "azure" if is_azure else "openai"}, "--model")
        return dict.fromkeys(ROLES, backend)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
