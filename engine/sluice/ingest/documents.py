"""`import docs`: fetch, convert, split, screen, merge, and commit with the indexes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from okf_tools import indexes
from okf_tools.bundle import Snapshot
from okf_tools.concepts import is_concept_path
from okf_tools.errors import BadInput, Refused
from okf_tools.git import Edits, Repo
from sluice.ingest import merging
from sluice.ingest.document import READABLE, Document, Held, Skipped
from sluice.ingest.pages import pages_of
from sluice.ingest.sources.files import documents_at
from sluice.ingest.sources.source import Permission
from sluice_gate.layout import VERDICTS, WIKI, branch_tip


@dataclass
class Imported:
    documents: dict[str, dict[str, bytes]] = field(default_factory=dict)
    """The pages of each document, by its place."""
    held: list[tuple[str, Held]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    @property
    def concepts(self) -> list[str]:
        return list(filter(is_concept_path, chain.from_iterable(self.documents.values())))


def import_docs(
    repo: Repo,
    paths: Sequence[Path],
    allowed: Collection[Permission] = (),
    winner: merging.Winner | None = None,
) -> Imported:
    """One commit, or none where anything fails. `winner` settles conflicts."""
    branch_tip(repo, WIKI)
    sources = [_documents(path, allowed) for path in dict.fromkeys(paths)]
    done = _converted(chain.from_iterable(sources))
    if not done.documents:
        raise BadInput(f"{', '.join(map(str, paths))}: there is no {READABLE} to import.")

    def edits(tip: str | None) -> Edits:
        bundle = Snapshot.at(repo, tip or WIKI)
        record = merging.read_record(repo.read(f"{tip}:{merging.RECORD}"))
        _require_the_same_case(record, done.documents)
        merge = merging.merge(bundle, record, done.documents, winner)
        _require_no_conflict(merge.conflicts)
        pages = {path: page for path, page in merge.edits.items() if is_concept_path(path)}
        done.changed = [path for path, page in pages.items() if page is not None]
        done.removed = [path for path, page in pages.items() if page is None]
        done.kept = merge.kept
        return merge.edits | indexes.refreshed(bundle, merge.edits, unindexed=[VERDICTS])

    repo.append(WIKI, f"Import {', '.join(path.resolve().name for path in paths)}", edits)
    return done


def _documents(path: Path, allowed: Collection[Permission]) -> Iterator[Document | Skipped]:
    if path.suffix.lower() != ".toml":
        return documents_at(path)
    from sluice.ingest.sources.manifest import documents_of

    return documents_of(path, allowed)


def _converted(documents: Iterable[Document | Skipped]) -> Imported:
    done, origins = Imported(), dict[str, str]()
    for document in documents:
        if isinstance(document, Skipped):
            done.skipped.append(document.origin)
            continue
        pages = pages_of(document)
        for path in map(str.lower, (document.place, *pages.files)):
            if path in origins:
                raise BadInput(
                    f"{origins[path]} and {document.origin} would both become {path}. "
                    "Rename one, or give it a `name` in the manifest."
                )
            origins[path] = document.origin
        done.documents[document.place] = pages.files
        done.held += pages.held
    return done


def _require_the_same_case(earlier: Iterable[str], places: Iterable[str]) -> None:
    """On Windows and macOS the two would be one folder."""
    known = {place.lower(): place for place in earlier}
    for place in places:
        if (other := known.get(place.lower(), place)) != place:
            raise BadInput(
                f"{place} differs only in case from {other}, which was imported before. "
                "Give the file that name if it is a new edition, and another if it is not."
            )


def _require_no_conflict(conflicts: Sequence[str]) -> None:
    if conflicts:
        raise Refused(
            "Nothing was imported, because these pages conflict with the source:\n  "
            + "\n  ".join(conflicts)
            + "\nChoose with `--prefer bundle` or `--prefer source`."
        )
