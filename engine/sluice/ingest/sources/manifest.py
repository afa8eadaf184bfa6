"""A manifest: a TOML file that lists sources. It can ask for the network, but never grant it."""

import tomllib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from okf_tools.errors import BadInput
from sluice.ingest.document import Document, Skipped
from sluice.ingest.sources.files import FileSource
from sluice.ingest.sources.mcp import McpSource
from sluice.ingest.sources.source import Permission, Source
from sluice.ingest.sources.web import HttpSource
from sluice.models import Model
from sluice_gate.layout import FORMAT, require_format

KINDS: dict[str, type[Source]] = {"file": FileSource, "http": HttpSource, "mcp": McpSource}


class _Manifest(Model):
    format: int = FORMAT
    source: tuple[dict[str, Any], ...]


def documents_of(path: Path, allowed: Collection[Permission]) -> Iterator[Document | Skipped]:
    """Checks the whole manifest at once. No source is touched until the result is read."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadInput(f"{path} cannot be read as a TOML manifest: {error}.") from None
    require_format(table.get("format", FORMAT), str(path))
    entries = _Manifest.read(table, str(path)).source
    sources = [_source(entry, f"{path}, source #{at}") for at, entry in enumerate(entries, 1)]
    refused = [
        f"{use} (--allow-{permission})"
        for source in sources
        for permission, use in source.needs().items()
        if permission not in allowed
    ]
    if refused:
        raise BadInput(f"{path} asks to {'; '.join(refused)}. If you agree, add the flag.")
    return (document for source in sources for document in source.documents(path.parent))


def _source(entry: dict[str, Any], where: str) -> Source:
    if not (kind := KINDS.get(str(entry.get("kind")))):
        raise BadInput(f"{where}: set `kind` to one of {', '.join(KINDS)}.")
    return kind.read(entry, where)
