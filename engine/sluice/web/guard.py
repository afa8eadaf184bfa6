"""Keeps out everyone but the user: other people on the machine, and other sites in the browser.

The token is the first part of every path. A cookie would not do, since browsers send one to
every port of a host.
"""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sluice.report.html import style_source

HOST = "127.0.0.1"
MAX_BYTES = 1_000_000

_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' {style_source()}; "
        "connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers may send `Origin: null` for the page's own requests.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    token: str
    port: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(scope) or self.app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers, writes = Headers(scope=scope), scope["method"] not in ("GET", "HEAD")
        host, origin = headers.get("host"), headers.get("origin")
        token = scope["path"].lstrip("/").partition("/")[0]
        if host not in (f"{HOST}:{self.port}", f"localhost:{self.port}"):
            return PlainTextResponse(f"This page answers only at {HOST}:{self.port}.", 403)
        if (origin or writes) and origin != f"http://{host}":
            return PlainTextResponse("This request did not come from the review page.", 403)
        if not secrets.compare_digest(token.encode(), self.token.encode()):
            return PlainTextResponse("Open the whole address that `sluice review` printed.", 403)
        length = headers.get("content-length", "")
        if writes and not (length.isdecimal() and int(length) <= MAX_BYTES):
            return PlainTextResponse(f"Send at most {MAX_BYTES:,} bytes, with a length.", 413)
        return None
