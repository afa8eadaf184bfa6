"""The resources of a Model Context Protocol server."""

import asyncio
import base64
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import model_validator

from okf_tools.errors import EnvironmentFailed, ExpectedError
from sluice.extras import extra
from sluice.ingest.document import Document, Skipped, require_size
from sluice.ingest.sources import source
from sluice.ingest.sources.source import FolderName, Permission, Source, TokenName, Url, public

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import BlobResourceContents, TextResourceContents

MAX_RESOURCES = 10_000


class McpSource(Source):
    name: FolderName
    url: Url | None = None
    token_env: TokenName | None = None
    command: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    """Their URIs. By default, all that the server lists."""

    @model_validator(mode="after")
    def _one_server(self) -> Self:
        if bool(self.url) == bool(self.command):
            raise ValueError("give either `url` or `command`")
        return self

    def needs(self) -> dict[Permission, str]:
        if self.url:
            return {"network": f"connect to {public(self.url)}"}
        return {"programs": f"run {shlex.join(self.command)}"}

    def documents(self, folder: Path) -> Iterator[Document | Skipped]:
        client = self._client(folder)
        try:
            return iter(asyncio.run(self._read(client)))
        except Exception as error:  # the client's tasks raise in groups, and of many classes
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            if isinstance(cause, ExpectedError):
                raise cause from None
            said = str(cause).replace(self.url or "\0", public(self.url or ""))
            raise EnvironmentFailed(f"The MCP source {self.name} failed: {said}.") from None

    def _client(self, folder: Path) -> Client:
        with extra("mcp"):
            from mcp import Client, StdioServerParameters, stdio_client
            from mcp.client.oauth import BearerAuth

        token = self.token_env and source.token(self.token_env)
        if self.url:
            auth = BearerAuth(token) if token else None
            return Client(self.url, auth=auth, read_timeout_seconds=source.SECONDS)
        env = {self.token_env: token} if self.token_env and token else None
        program, *args = self.command
        server = StdioServerParameters(command=program, args=args, cwd=folder, env=env)
        # The program needs a real file for its messages, which a redirected sys.stderr is not.
        transport = stdio_client(server, sys.__stderr__ or sys.stderr)
        return Client(transport, read_timeout_seconds=source.SECONDS)

    async def _read(self, client: Client) -> list[Document | Skipped]:
        found: list[Document | Skipped] = []
        async with client:
            for uri in self.resources or await _listed(client):
                found += map(self._document, (await client.read_resource(uri)).contents)
        return found

    def _document(self, part: TextResourceContents | BlobResourceContents) -> Document | Skipped:
        uri, text = str(part.uri), getattr(part, "text", None)
        data = base64.b64decode(getattr(part, "blob", "")) if text is None else text.encode()
        require_size(len(data), public(uri))
        media_type = part.mime_type or ("" if text is None else "text/plain")
        if not (found := source.format_of(uri, media_type.partition(";")[0])):
            return Skipped(public(uri))
        place = f"{source.REQUIREMENTS}{self.name}/{source.stem(uri)}"
        return Document(public(uri), place, found, data)


async def _listed(client: Client) -> list[str]:
    uris: set[str] = set()
    cursor = None
    for _ in range(MAX_RESOURCES):
        page = await client.list_resources(cursor=cursor)
        uris.update(str(resource.uri) for resource in page.resources)
        if len(uris) > MAX_RESOURCES:
            break
        if not (cursor := page.next_cursor):
            return sorted(uris)
    raise ValueError(f"it lists over {MAX_RESOURCES:,} resources. Name some in `resources`")
