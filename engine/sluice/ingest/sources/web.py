"""One document at an HTTP address."""

import time
from collections.abc import Iterator
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from okf_tools.errors import BadInput, EnvironmentFailed
from sluice.ingest.document import READABLE, Document, require_size
from sluice.ingest.sources import source
from sluice.ingest.sources.source import FolderName, Permission, Source, TokenName, Url, public


class HttpSource(Source):
    url: Url
    name: FolderName | None = None
    token_env: TokenName | None = None

    def needs(self) -> dict[Permission, str]:
        return {"network": f"fetch {public(self.url)}"}

    def documents(self, folder: Path) -> Iterator[Document]:
        origin = public(self.url)
        request = Request(quote(self.url, "%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "Sluice"})
        if self.token_env:
            request.add_header("Authorization", f"Bearer {source.token(self.token_env)}")
        try:
            with build_opener(_SameServer).open(request, timeout=source.SECONDS) as response:
                media_type = response.headers.get_content_type()
                if not (found := source.format_of(response.url, media_type)):
                    raise BadInput(f"{origin} is {media_type}. Give the address of {READABLE}.")
                data = _body(response, origin)
        except HTTPError as error:
            raise EnvironmentFailed(f"{origin} answered {error.code} {error.reason}.") from None
        except (OSError, HTTPException) as error:
            raise EnvironmentFailed(f"{origin} could not be fetched: {error}.") from None
        place = source.REQUIREMENTS + (self.name or source.stem(self.url))
        yield Document(origin, place, found, data)


class _SameServer(HTTPRedirectHandler):
    """Neither the request nor its token goes to a server that the manifest does not name."""

    def redirect_request(self, req: Request, *answer: Any) -> Request | None:
        old, new = urlsplit(req.full_url), urlsplit(answer[-1])
        if new.netloc != old.netloc or new.scheme not in (old.scheme, "https"):
            raise BadInput(
                f"{public(req.full_url)} leads to another server, {public(answer[-1])}. "
                "If you trust it, put that address in the manifest."
            )
        return super().redirect_request(req, *answer)


def _body(response: HTTPResponse, origin: str) -> bytes:
    require_size(response.length or 0, origin)
    data, deadline = bytearray(), time.monotonic() + source.SECONDS
    while part := response.read1(2**20):
        data += part
        require_size(len(data), origin)
        if time.monotonic() > deadline:
            raise TimeoutError(f"it took over {source.SECONDS} seconds")
    if response.length:
        raise ConnectionError("the server stopped part-way")
    return bytes(data)
