"""The git hooks. Local ones are guard rails; pre-receive on a server is enforcement."""

import os
import sys

from okf_tools.errors import EnvironmentFailed, ExpectedError
from okf_tools.git import Repo
from sluice_gate.hooks.events import EVENTS
from sluice_gate.hooks.scripts import LOCAL, SERVER, fault, install

__all__ = ["LOCAL", "SERVER", "fault", "install", "main"]


def main() -> int:
    """`sluice-hook NAME`, as git or the pre-commit framework calls it. Any failure refuses."""
    event = EVENTS.get(sys.argv[1]) if sys.argv[1:] else None
    if event is None:
        print(f"usage: sluice-hook {'|'.join(EVENTS)}", file=sys.stderr)
        return 2
    try:
        event(Repo(), lambda: [line.split(" ") for line in _input().split("\n") if line])
    except (ExpectedError, OSError) as error:
        # File names and addresses come from other people, and could steer a terminal.
        text = "".join(c if c.isprintable() or c == "\n" else "?" for c in str(error))
        print(f"sluice: {text}", file=sys.stderr)
        return getattr(error, "exit_code", EnvironmentFailed.exit_code)
    return 0


def _input() -> str:
    return os.fsdecode(sys.stdin.buffer.read())
