"""`import docs`: Markdown files and folders of OKF concepts, committed with their indexes."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from okf_tools import frontmatter, indexes, markdown
from okf_tools.bundle import Bundle, Folder, Snapshot
from okf_tools.concepts import Concept, is_concept_path
from okf_tools.errors import BadInput
from okf_tools.git import Edits, Repo
from sluice_gate.layout import REJECTIONS, RUNS, VERDICTS, WIKI, branch_tip

REQUIREMENTS = "requirements/"

_OWN_FOLDERS = (VERDICTS, RUNS, REJECTIONS, "costs/", "libraries/")
_OWN_TYPES = ("verdict", "project")


@dataclass(frozen=True)
class Imported:
    concepts: list[str]
    changed: list[str]
    skipped: list[str]
    """Files that are not Markdown."""


def import_docs(repo: Repo, paths: Sequence[Path]) -> Imported:
    """A folder keeps its name and layout. A single file goes into `requirements/`."""
    files: dict[str, bytes] = {}
    skipped = []
    for source, target in (pair for path in paths for pair in _placed(path)):
        if not target.endswith(".md"):
            skipped.append(str(source))
        elif target in files:
            raise BadInput(f"{source} and another file would both become {target}. Rename one.")
        else:
            files[target] = _page(source, target)
    concepts = list(filter(is_concept_path, files))
    if not concepts:
        raise BadInput(f"{', '.join(map(str, paths))}: there is no Markdown document to import.")
    changed: list[str] = []

    def edits(tip: str | None) -> Edits:
        bundle = Snapshot.at(repo, tip or WIKI)
        new = _new_or_changed(bundle, files)
        changed[:] = filter(is_concept_path, new)
        return new | indexes.refreshed(bundle, new, unindexed=[VERDICTS])

    branch_tip(repo, WIKI)
    repo.append(WIKI, f"Import {', '.join(path.resolve().name for path in paths)}", edits)
    return Imported(concepts, changed, skipped)


def _placed(path: Path) -> Iterator[tuple[Path, str]]:
    """Each file under `path`, with its path in the bundle."""
    if path.is_file():
        yield path, REQUIREMENTS + path.name
        return
    if not path.is_dir():
        raise BadInput(f"{path} is not a file or a folder.")
    folder = f"{path.resolve().name}/"
    if folder.lower() in _OWN_FOLDERS or folder.startswith((".", "/")):
        raise BadInput(f"{path} would land in {folder}, which is not for documents. Rename it.")
    yield from ((path / name, folder + name) for name in Folder(path).paths)


def _page(source: Path, target: str) -> bytes:
    """The file as git stores it, with a type and a title if it is a document that has none."""
    data = source.read_bytes().replace(b"\r\n", b"\n")
    concept = Concept.parse(str(source), data)
    if concept.type.lower() in _OWN_TYPES:
        raise BadInput(f"{source} has `type: {concept.type}`, which cannot be imported. Remove it.")
    if concept.type or not is_concept_path(target):
        return data
    text = frontmatter.set_value(data.decode("utf-8-sig"), "type", "Requirement")
    if not concept.text("title"):
        headings = (heading.text for heading in markdown.outline(concept.body).headings)
        name = posixpath.basename(target).removesuffix(".md")
        text = frontmatter.set_value(text, "title", next(headings, name))
    return text.encode()


def _new_or_changed(bundle: Bundle, files: dict[str, bytes]) -> dict[str, bytes]:
    """An index that the bundle already has is amended, never replaced."""
    present = [path for path in files if path in bundle.paths]
    old = dict(zip(present, bundle.read_many(present), strict=True))
    return {
        path: data
        for path, data in files.items()
        if path not in old or (is_concept_path(path) and old[path] != data)
    }
