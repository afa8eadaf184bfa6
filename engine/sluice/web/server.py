"""Serves the review page on this machine alone."""

import secrets
import socket
import threading
from contextlib import suppress

import uvicorn

from okf_tools.errors import EnvironmentFailed, ExpectedError
from okf_tools.git import Repo
from sluice.web import trial
from sluice.web.app import application
from sluice.web.guard import HOST, Guard
from sluice.web.pages import compile_templates
from sluice.web.reading import Reader


class Server:
    """It listens from the moment it is made, so that `url` can be handed out before `serve`."""

    def __init__(self, repo: Repo, run: str | None = None, port: int = 0) -> None:
        self._reader = Reader(repo)
        self.run = self._reader.now().subject(run).run.id
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise EnvironmentFailed(
                f"Cannot listen on {HOST}:{port}: {error.strerror}. Choose another --port."
            ) from None
        # Without this, a small answer waits 40 ms for the acknowledgement of its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.url = f"http://{HOST}:{port}/{token}/runs/{self.run}"
        guarded = Guard(application(self._reader, f"/{token}"), token, port)
        # No access log, since the token is in every path.
        config = uvicorn.Config(
            guarded, access_log=False, log_level="warning", lifespan="off", ws="none"
        )
        self._uvicorn = uvicorn.Server(config)

    def serve(self) -> None:
        """Until Ctrl+C, or `stop` from another thread."""
        threading.Thread(target=self._warm, daemon=True).start()
        with self._socket, suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def _warm(self) -> None:
        """Does the slow first readings while the user is opening the page."""
        with suppress(ExpectedError):
            compile_templates()
            subject = self._reader.now().subject(self.run)
            for proposal in subject.ranked["design"][:1] or subject.ranked["price"][:1]:
                trial.tried(self._reader.wiki(subject.run.record.wiki), subject.run, proposal, {})
