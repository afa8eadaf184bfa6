"""One document at an HTTP address."""

import time
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from okf_tools.errors import BadInput, EnvironmentFailed
from sluice.ingest.document import READABLE, Document, Format, require_size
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
                found = self._format(response)
                data = _body(response, origin)
                charset = response.headers.get_content_charset()
                if charset and found in ("html", "text"):
                    data = _in_utf8(data, charset)
        except HTTPError as error:
            raise EnvironmentFailed(f"{origin} answered {error.code} {error.reason}.") from None
        except (OSError, HTTPException) as error:
            raise EnvironmentFailed(f"{origin} could not be fetched: {error}.") from None
        place = source.REQUIREMENTS + (self.name or source.stem(self.url))
        yield Document(origin, place, found, data)

    def _format(self, response: HTTPResponse) -> Format:
        origin, media_type = public(self.url), response.headers.get_content_type()
        if not (found := source.format_of(response.url, media_type)):
            raise BadInput(f"{origin} is {media_type}. Give the address of {READABLE}.")
        # Taken for a new edition, a sign-in page would remove every clause of the last.
        if found == "html" and source.format_of(self.url, "") in ("pdf", "docx"):
            raise BadInput(
                f"{origin} gave a web page, perhaps to sign in, and not the document. "
                "Give its direct address, or `token_env`."
            )
        return found


def _in_utf8(data: bytes, charset: str) -> bytes:
    """As in a browser, the header outranks the page's own word, and Latin-1 means Windows-1252."""
    with suppress(LookupError, UnicodeError):
        text = data.decode("cp1252" if charset == "iso-8859-1" else charset)
        return text.removeprefix("\ufeff").encode("utf-8-sig")
    return data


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
