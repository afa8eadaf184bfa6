"""Documents in a file or a folder."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from okf_tools import links
from okf_tools.bundle import Folder
from okf_tools.concepts import INDEX, Concept
from okf_tools.errors import BadInput
from okf_tools.relinking import relink_body, relink_fields
from sluice.ingest.document import READABLE, SUFFIXES, Document, Skipped, require_size
from sluice.ingest.pages import head_and_body
from sluice.ingest.sources.source import REQUIREMENTS, Source, file_name
from sluice_gate.layout import REJECTIONS, RUNS, VERDICTS

_OWN_FOLDERS = (VERDICTS, RUNS, REJECTIONS, "costs/", "libraries/", "feedback/")
_FROM_THE_ROOT = re.compile(r"\][(:][\s<>]*/")


class FileSource(Source):
    path: str

    def documents(self, folder: Path) -> Iterator[Document | Skipped]:
        path = folder / self.path
        if not path.resolve().is_relative_to(folder.resolve()):
            raise BadInput(
                f"{self.path} lies outside the manifest's folder. Name it on the command line."
            )
        return documents_at(path)


def documents_at(path: Path) -> Iterator[Document | Skipped]:
    """A folder of concepts keeps its name and layout. All else goes into `requirements/`."""
    if path.is_dir():
        yield from _in_folder(path)
    elif not path.is_file():
        raise BadInput(f"{path} is not a file or a folder.")
    elif path.suffix.lower() in SUFFIXES:
        yield _read(path, path.name, REQUIREMENTS + file_name(path.stem))
    else:
        raise BadInput(f"{path} is not a kind of file that Sluice reads. Save it as {READABLE}.")


def _in_folder(root: Path) -> Iterator[Document | Skipped]:
    name, paths = root.resolve().name, Folder(root).paths
    concepts = INDEX in paths or any(_is_typed(root / path) for path in paths)
    target = f"{name}/" if concepts or f"{name}/" == REQUIREMENTS else f"{REQUIREMENTS}{name}/"
    if target.lower() in _OWN_FOLDERS or name.startswith(".") or not name:
        raise BadInput(f"{root} would land in {target}, which is not for documents. Rename it.")
    existing = {*paths, *(folder[:-1] for folder in links.folders_of(paths))}
    for path in map(PurePosixPath, paths):
        # Word keeps a lock file beside each document that is open.
        if path.suffix.lower() in SUFFIXES and not path.name.startswith("~$"):
            found = _read(root / path, f"{name}/{path}", f"{target}{path.with_suffix('')}")
            is_page = concepts and path.suffix == ".md"
            yield _in_place(found, str(path), existing, target) if is_page else found
        else:
            yield Skipped(f"{name}/{path}")


def _in_place(page: Document, path: str, existing: Collection[str], target: str) -> Document:
    """A page of a folder of concepts. What started at that folder's root starts at the bundle's."""

    def link(old: str) -> str:
        is_inside = old.startswith("/") and links.resolve(path, old) in existing
        return f"/{links.encode(target)}{old[1:]}" if is_inside and old[:2] != "//" else old

    def field(old: str) -> str:
        """A path field that leads nowhere from its own file may start at the root."""
        if old.startswith("/") or links.resolve(path, old) in existing:
            return link(old)
        return link(f"/{old}") if links.resolve("", old) in existing else old

    try:
        head, body = head_and_body(page.data.decode())
        head = relink_fields(path, head, field)
    except UnicodeDecodeError, BadInput:  # conversion names the file and the fault
        return replace(page, whole=True)
    body = relink_body(path, body, link) if _FROM_THE_ROOT.search(body) else body
    return replace(page, data=(head + body).encode(), whole=True)


def _is_typed(path: Path) -> bool:
    if path.suffix != ".md":
        return False
    require_size(path.stat().st_size, str(path))
    return bool(Concept.salvage(path.name, path.read_bytes()).type)


def _read(path: Path, name: str, place: str) -> Document:
    require_size(path.stat().st_size, str(path))
    origin = f"file:{quote(name, errors='surrogateescape')}"
    return Document(origin, place, SUFFIXES[path.suffix.lower()], path.read_bytes())
