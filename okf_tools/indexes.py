"""Write `index.md` files, and keep them in step with the concepts that they list."""

from collections.abc import Collection, Iterable

from okf_tools import index_file
from okf_tools.bundle import Bundle, Edited
from okf_tools.concepts import INDEX, Concept, is_concept_path
from okf_tools.git import Edits
from okf_tools.index_file import Listing
from okf_tools.links import as_folder, folder_of, folders_above, folders_of


def render(folder: str, concepts: Iterable[Concept], subfolders: Iterable[str] = ()) -> str:
    """The text of a new index for `folder`. Folders are whole paths, such as `costs/2026/`."""
    listings = [*map(concept_listing, concepts), *map(folder_listing, subfolders)]
    return index_file.groups(as_folder(folder) + INDEX, listings)


def refreshed(bundle: Bundle, edits: Edits, *, unindexed: Collection[str] = ()) -> dict[str, bytes]:
    """The indexes to write along with `edits`, so that they list what the edits leave.

    A folder that gains a concept gets an index if it has none. In an index that exists, or that
    `edits` brings, only the entries concerned change. The folders in `unindexed`, such as
    `drafts/`, get no index and are listed in none.
    """
    after = Edited(bundle, edits)
    apart = tuple(map(as_folder, unindexed))
    members: dict[str, list[str]] = {}
    paths = [path for path in after.paths if is_concept_path(path) and not path.startswith(apart)]
    for path in [*paths, *sorted(folders_of(paths) - {""})]:
        members.setdefault(folder_of(path), []).append(path)
    touched: dict[str, set[str]] = {}
    for path in edits:
        if is_concept_path(path) and not path.startswith(apart) and "/." not in f"/{path}":
            for folder in folders_above(path):
                touched.setdefault(folder, set()).add(path)
                path = folder
    written = {}
    for folder, changed in touched.items():
        index = folder + INDEX
        old = after.read(index)
        present = set(members.get(folder, ()))
        listings = _listings(after, present if old is None else present & changed)
        Concept.parse(index, old or b"")  # An index that cannot be read is named, not overwritten.
        text = index_file.amend(
            index,
            (old or b"").decode(),
            add=listings.values(),
            reword={path: item for path, item in listings.items() if _was_other(bundle, item)},
            drop=changed - present,
        )
        if text.encode() != (old or b""):
            written[index] = text.encode()
    return written


def concept_listing(concept: Concept) -> Listing:
    return Listing(
        concept.path, concept.title, concept.text("description"), concept.type or "Other"
    )


def folder_listing(folder: str, *, has_index: bool = True) -> Listing:
    name = folder.rstrip("/").rpartition("/")[2]
    return Listing(as_folder(folder) + (INDEX if has_index else ""), name)


def _listings(bundle: Bundle, paths: Collection[str]) -> dict[str, Listing]:
    return {
        path: folder_listing(path) if path.endswith("/") else _listing_in(bundle, path)
        for path in paths
    }


def _listing_in(bundle: Bundle, path: str) -> Listing:
    return concept_listing(Concept.salvage(path, bundle.read(path) or b""))


def _was_other(before: Bundle, item: Listing) -> bool:
    """An entry keeps the words that a person gave it until the concept's own words change."""
    known = is_concept_path(item.path) and item.path in before.paths
    return known and _listing_in(before, item.path)[:3] != item[:3]
