"""All that a run with a model needs beyond its bundle. It comes from the command line alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from okf_tools.errors import BadInput
from sluice.agents.backends import ROLES, Backend, Drive, Role
from sluice.agents.hosts import is_local, require_allowed
from sluice.agents.script import Script
from sluice_gate.policy import Caps

MOST_ROUNDS = 20
"""Agent Framework ends a workflow after 100 steps, and a round takes up to four."""

AzureCredential = Literal["cli", "service-principal", "managed-identity"]


@dataclass(frozen=True)
class Review:
    approved: bool
    comment: str = ""
    """What to revise. With none, what is not approved is dropped."""


Reviewer = Callable[[str], Review | None]
"""Shows a text to a person. None means that no answer will come."""


@dataclass(frozen=True)
class Setup:
    backends: Mapping[Role, Backend]
    script: Script | None = None
    """With one, no server is called."""
    allowed_hosts: tuple[str, ...] = ()
    azure_credential: AzureCredential | None = None
    caps: Mapping[str, int] = field(default_factory=dict)
    """Those that replace the policy's."""
    concurrency: int = 4
    mcp_servers: tuple[str, ...] = ()
    mcp_tools: tuple[str, ...] = ()
    trace: bool = False
    explore: int = 0
    """How many lines to examine for approaches."""
    resume: str | None = None
    fresh: bool = False
    plan_reviewer: Reviewer | None = None
    proposal_reviewer: Reviewer | None = None
    progress: Callable[[str], None] | None = None

    @property
    def name(self) -> str:
        return "agents" if self.script is None else "scripted"

    @property
    def cast(self) -> dict[Role, Backend]:
        """The roles that this run has work for."""
        return {role: b for role, b in self.backends.items() if role != "explorer" or self.explore}

    @property
    def models(self) -> dict[str, str]:
        return {role: backend.model for role, backend in self.cast.items()}

    def limits(self, policy: Caps) -> Caps:
        caps = replace(policy, **self.caps)
        if max(caps.rounds, self.explore) > MOST_ROUNDS:
            raise BadInput(f"The most rounds is {MOST_ROUNDS}. Lower the cap.")
        return caps

    def check(self) -> None:
        """Refuse, before anything is sent or started, whatever the command line does not allow."""
        for backend in self.cast.values() if self.script is None else ():
            require_allowed(backend.base_url, self.allowed_hosts)
            if backend.key() is None and backend.kind == "azure":
                self._check_azure(backend)
        for server in filter(is_address, self.mcp_servers):
            require_allowed(server, self.allowed_hosts)
        if bool(self.mcp_servers) != bool(self.mcp_tools):
            raise BadInput(
                "--mcp needs --mcp-tool for each tool that may be used, and the reverse."
            )
        if self.mcp_servers and not any(self.uses_tools(role) for role in self.cast):
            raise BadInput("Only a model that calls tools can use --mcp. Add `--drive tools`.")

    def uses_tools(self, role: Role) -> bool:
        return role != "checker" and self.backends[role].drive == "tools"

    def _check_azure(self, backend: Backend) -> None:
        if not self.azure_credential:
            raise BadInput(f"{backend.base_url} needs `api_key_env` or --azure-credential.")
        if not (backend.base_url.startswith("https:") or is_local(backend.base_url)):
            raise BadInput(f"An Azure token is sent over https only, not to {backend.base_url}.")


def is_address(server: str) -> bool:
    """An MCP server is an address or a command."""
    return server.lower().startswith(("http://", "https://"))


def stand_ins(drive: Drive = "questions") -> dict[Role, Backend]:
    """The backends of a scripted run. Their address is never called."""
    return dict.fromkeys(ROLES, Backend(model="script", base_url="http://localhost", drive=drive))
