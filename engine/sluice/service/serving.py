"""Starts the HTTP service, once everything that it was given has been checked."""

import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import uvicorn

from okf_tools.errors import BadInput, EnvironmentFailed
from sluice.agents.setup import Setup
from sluice.extras import extra
from sluice.portfolio.folder import cores, each, opened
from sluice.portfolio.jobs import Job
from sluice.portfolio.processes import Processes
from sluice.runs.run import Options
from sluice_gate.layout import WIKI, branch_tip

with extra("serve"):
    from sluice.service.app import Settings, create_app

TOKEN = "SLUICE_TOKEN"
SHORTEST_TOKEN = 16


def settings_for(
    bundles: Iterable[Path], max_runs: int, setup: Setup | None, notify: str | None
) -> Settings:
    # Taken out of the environment, which git's hooks and MCP servers would inherit.
    token = os.environ.pop(TOKEN, "").strip()
    if len(token) < SHORTEST_TOKEN or not token.isascii():
        raise BadInput(
            f"Put a token of at least {SHORTEST_TOKEN} ASCII characters in {TOKEN}, as with "
            f"`export {TOKEN}=$(openssl rand -hex 24)`."
        )
    Job(Options(), setup).check()
    named: dict[str, Path] = {}
    for bundle in bundles:
        if named.setdefault(bundle.name, bundle) != bundle:
            raise BadInput(f"{bundle} and {named[bundle.name]} have one name. Rename either.")
    list(each(lambda bundle: branch_tip(opened(bundle), WIKI), named.values()))
    return Settings(named, token, max_runs, setup, notify)


def serve(
    settings: Settings, host: str, port: int, jobs: int | None, announce: Callable[[str], None]
) -> None:
    """`announce` is given the address. On a signal, the runs that were admitted are finished."""
    is_v6 = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET
        )
    except OSError as error:
        raise EnvironmentFailed(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --host or --port."
        ) from None
    # Else each answer on a kept connection waits 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Uvicorn raises the signal again once it has stopped, which would skip the workers' shutdown.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listener, Processes(jobs or cores()) as workers:
        config = uvicorn.Config(create_app(settings, workers), log_level="warning")
        announce(f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])
