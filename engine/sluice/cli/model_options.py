"""The flags of every command that can run with a model."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_NUMBER: dict[str, Any] = {"type": click.IntRange(min=1), "metavar": "N"}
_SWITCH: dict[str, Any] = {"is_flag": True}
_CREDENTIALS = click.Choice(["cli", "service-principal", "managed-identity"])

_FLAGS: dict[str, tuple[dict[str, Any], str]] = {
    "model": ({"metavar": "NAME"}, "Have agents propose and check, with this model."),
    "base-url": ({"metavar": "URL"}, "The model's OpenAI-compatible server."),
    "models": ({"type": FILE}, "A TOML map of models, and of the role that each plays."),
    "scripted-replies": ({"type": FILE}, "Run the agents offline, on a TOML file of replies."),
    "drive": (
        {"type": click.Choice(["questions", "tools"])},
        "One question at a time, for any model (the default), or native tool calls.",
    ),
    "allow-host": (
        {"metavar": "HOST", "multiple": True},
        "Let this run send parts of the project to a host other than this machine.",
    ),
    "api-key-env": ({"metavar": "NAME"}, "The environment variable with the server's key."),
    "azure-credential": ({"type": _CREDENTIALS}, "Sign in to Azure this way, not with a key."),
    "max-tokens": (_NUMBER, "The cap on tokens, in place of the policy's."),
    "max-rounds": (_NUMBER, "The cap on rounds of one debate."),
    "max-attempts": (_NUMBER, "The cap on attempts at one approach, and at one reply."),
    "max-tool-calls": (_NUMBER, "The cap on tool calls."),
    "max-seconds": (_NUMBER, "The cap on time."),
    "timeout": (_NUMBER, "Seconds to wait for one reply. By default 300."),
    "concurrency": (_NUMBER, "Approaches at a time. By default 4."),
    "explore": (_SWITCH, "Have the model suggest approaches first."),
    "explore-rounds": (_NUMBER, "How many lines it may examine. By default 5."),
    "mcp": ({"metavar": "SERVER", "multiple": True}, "An MCP server's address or command."),
    "mcp-tool": ({"metavar": "NAME", "multiple": True}, "An MCP tool that the model may call."),
    "resume": ({"metavar": "RUN"}, "Reuse this run's replies. By default, a stopped run's."),
    "fresh": (_SWITCH, "Reuse no replies."),
    "trace": (_SWITCH, "Send OpenTelemetry spans to OTEL_EXPORTER_OTLP_ENDPOINT."),
}
_OF_A_LIVE_RUN = {
    "allow-host", "api-key-env", "azure-credential", "max-tool-calls", "max-seconds", "timeout",
    "concurrency", "mcp", "mcp-tool", "resume", "fresh", "trace",
}  # fmt: skip


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes `setup`: a `sluice.agents.setup.Setup`, or None for the builtin proposer."""
    return _with_flags(command, offline=False)


def offline_model_options(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that needs a model named, and calls none."""
    return _with_flags(command, offline=True)


def _with_flags(command: Callable[..., None], offline: bool) -> Callable[..., None]:
    flags = [flag for flag in _FLAGS if not (offline and flag in _OF_A_LIVE_RUN)]

    @wraps(command)
    def gather(*args: object, **given: Any) -> None:
        values = {name: given.pop(name) for name in (flag.replace("-", "_") for flag in flags)}
        if values["model"] == "builtin":
            values["model"] = None
        setup = None
        if offline or any(value not in (None, False, ()) for value in values.values()):
            from sluice.agents.flags import Flags

            setup = Flags(**values).setup(offline=offline)
        command(*args, setup=setup, **given)

    for flag in reversed(flags):
        settings, purpose = _FLAGS[flag]
        click.option(f"--{flag}", help=purpose, **settings)(gather)
    return gather
