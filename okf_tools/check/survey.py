"""A whole bundle as the rules see it: every file's summary, and where its links lead."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from okf_tools import links
from okf_tools.bundle import Bundle
from okf_tools.concepts import is_concept_path
from okf_tools.links import folder_of

if TYPE_CHECKING:
    from okf_tools.check.summaries import Summary


class Survey:
    def __init__(
        self,
        bundle: Bundle,
        version: str,
        files: dict[str, "Summary"],
        unindexed: Collection[str] = (),
        now: datetime | None = None,
    ) -> None:
        self.bundle = bundle
        self.version = version
        self.files = files
        self.unindexed = tuple(map(links.as_folder, unindexed))
        self.now = now

    @cached_property
    def concepts(self) -> dict[str, "Summary"]:
        """The files that have a type."""
        return {p: found for p, found in self.files.items() if found.type and is_concept_path(p)}

    @cached_property
    def existing(self) -> set[str]:
        """All that a link may name: files, symlinks, and folders without their final slash."""
        paths = {*self.bundle.paths, *self.bundle.symlinks}
        return paths | {folder[:-1] for folder in links.folders_of(paths)} | {""}

    @cached_property
    def by_folder(self) -> dict[str, dict[str, "Summary"]]:
        folders: dict[str, dict[str, Summary]] = {}
        for path, summary in self.files.items():
            folders.setdefault(folder_of(path), {})[path] = summary
        return folders

    @cached_property
    def destinations(self) -> dict[str, dict[str, str | None]]:
        """For each folder, where each target in its files leads: a target is resolved once.

        A target that names only an anchor depends on its file, and stands here as the root.
        """
        return {
            folder: {
                target: "" if target[:1] in "#?" else links.resolve(f"{folder}_", target)
                for target in set().union(*[summary.targets for summary in files.values()])
            }
            for folder, files in self.by_folder.items()
        }

    def links_where(
        self, test: Callable[[str, str | None], object]
    ) -> Iterator[tuple[str, int, str, str | None]]:
        """The file, line, target and destination of each link that passes `test`."""
        for folder, destinations in self.destinations.items():
            chosen = {target for target, path in destinations.items() if test(target, path)}
            for path, summary in self.by_folder[folder].items() if chosen else ():
                if not chosen.isdisjoint(summary.targets):
                    for target, line in zip(summary.targets, summary.lines, strict=True):
                        if target in chosen:
                            yield path, line, target, links.resolve(path, target)

    def field_destination(self, path: str, value: str) -> str | None:
        """Before 0.3, a path field that leads nowhere from its file may start at the root."""
        found = links.resolve(path, value)
        if found not in self.existing and self.version != "0.3":
            from_root = links.resolve("", value)
            return from_root if from_root in self.existing else found
        return found

    def leads_to(self, path: str) -> set[str]:
        """The paths that a file's links and path fields name, apart from its own."""
        summary = self.files[path]
        found = set(map(self.destinations[folder_of(path)].__getitem__, summary.targets))
        found.update(self.field_destination(path, value) for value, _ in summary.path_fields)
        return {other for other in found if other not in (None, path) and other is not None}
