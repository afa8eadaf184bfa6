"""Where an index and the concepts below it disagree, and the edits that settle it."""

from collections.abc import Iterator
from typing import NamedTuple

from okf_tools import index_file
from okf_tools.check.survey import Survey
from okf_tools.concepts import INDEX, Concept, is_concept_path
from okf_tools.index_file import Listing, says
from okf_tools.indexes import concept_listing, folder_listing
from okf_tools.links import folder_of, folders_above


class Outdated(NamedTuple):
    path: str
    """Of the index."""
    line: int
    field: str
    listing: Listing


def unlisted(survey: Survey) -> Iterator[tuple[str, Listing]]:
    """Each concept or folder that the nearest index above it leaves out."""
    members: dict[str, list[str]] = {}
    for folder, files in survey.by_folder.items():
        concepts = [path for path in files if path in survey.concepts]
        if folder.startswith(survey.unindexed) or not concepts:
            continue
        for index in indexes_above(survey, concepts[0]):
            members.setdefault(index, []).extend(concepts)
            concepts = [folder_of(index)]
    for index, paths in members.items():
        yield from ((index, item) for item in _left_out(survey, index, paths))


def outdated(survey: Survey) -> list[Outdated]:
    """Each concept that an index gives in other words than its own title and description."""
    wrong: dict[tuple[str, str], Outdated] = {}
    right = set()
    for index in _indexes(survey):
        doubtful = []
        for entry in survey.files[index].entries:
            path = survey.destination(index, entry[0]) or ""
            if (concept := survey.concepts.get(path)) and "#" not in entry[0]:
                if entry[2] == concept.title and entry[3] == concept.description:
                    right.add((index, path))
                else:
                    doubtful.append((path, concept, entry))
        for path, concept, (_, line, title, description) in doubtful:
            if (index, path) in right:
                continue
            wanted = description and (concept.description or description)
            if says(description, wanted) and says(title, concept.title or title):
                right.add((index, path))
            else:
                field = "title" if says(description, wanted) else "description"
                listing = Listing(path, concept.title or title, wanted)
                wrong.setdefault((index, path), Outdated(index, line, field, listing))
    found = [entry for key, entry in wrong.items() if key not in right]
    # Where most entries differ, people word the indexes themselves, and a repair would undo that.
    return [] if len(found) > max(len(right), 2) else found


def repairs(survey: Survey) -> dict[str, bytes]:
    """The new bytes of each index that has drifted. No other file changes, and none is made."""
    add: dict[str, list[Listing]] = {}
    reword: dict[str, dict[str, Listing]] = {}
    for index, listing in unlisted(survey):
        add.setdefault(index, []).append(listing)
    for index, _, _, listing in outdated(survey):
        reword.setdefault(index, {})[listing.path] = listing
    edits = {}
    for index in _indexes(survey):
        drop = list(_gone(survey, index))
        if drop or index in add or index in reword:
            text = (survey.bundle.read(index) or b"").decode()
            edits[index] = index_file.amend(
                index, text, add=add.get(index, ()), reword=reword.get(index, {}), drop=drop
            ).encode()
    return edits


def _indexes(survey: Survey) -> list[str]:
    return [f + INDEX for f in survey.by_folder if _is_kept_up(survey, f + INDEX)]


def _is_kept_up(survey: Survey, index: str) -> bool:
    """An index that cannot be read has an error of its own, and is left alone."""
    summary = survey.files.get(index)
    return bool(summary and summary.is_readable and not index.startswith(survey.unindexed))


def indexes_above(survey: Survey, path: str) -> Iterator[str]:
    """From the nearest to the root's, or up to one that cannot be read."""
    for folder in folders_above(path):
        if _is_kept_up(survey, folder + INDEX):
            yield folder + INDEX
        elif folder + INDEX in survey.files:
            return


def _left_out(survey: Survey, index: str, paths: list[str]) -> Iterator[Listing]:
    home = folder_of(index)
    listed = survey.leads_to(index)
    if listed.issuperset(paths):
        return
    listed = {path.removesuffix(f"/{INDEX}") for path in listed}
    entered = {folder_of(path) for path in listed}
    missing: dict[str, None] = {}
    for path in paths:
        if path.rstrip("/") in listed or path in entered:
            continue
        between = [folder for folder in folders_above(path) if len(folder) > len(home)]
        if not any(folder[:-1] in listed for folder in between):
            # An index that lists some of a folder's concepts one by one should list them all.
            missing[path if not between or between[0] in entered else between[-1]] = None
    for path in missing:
        if summary := survey.concepts.get(path):
            meta = {
                "type": summary.type,
                "title": summary.title,
                "description": summary.description,
            }
            yield concept_listing(Concept(path, meta, ""))
        else:
            yield folder_listing(path, has_index=path + INDEX in survey.files)


def _gone(survey: Survey, index: str) -> Iterator[str]:
    for target, *_ in survey.files[index].entries:
        path = index_file.subject(index, target)
        is_folder = target.endswith(("/", f"/{INDEX}"))
        if path and path not in survey.existing and (is_folder or is_concept_path(path)):
            yield path
