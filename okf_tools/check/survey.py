"""A whole bundle as the rules see it: every file's summary, and where its links lead."""

from collections.abc import Collection
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, cast

from okf_tools import links
from okf_tools.bundle import Bundle
from okf_tools.links import folder_of

if TYPE_CHECKING:
    from okf_tools.check.summaries import Summary


class Survey:
    def __init__(
        self,
        bundle: Bundle,
        version: str,
        files: dict[str, Summary],
        unindexed: Collection[str] = (),
        now: datetime | None = None,
    ) -> None:
        self.bundle = bundle
        self.version = version
        self.files = files
        self.unindexed = tuple(map(links.as_folder, unindexed))
        self.now = now

    @cached_property
    def concepts(self) -> dict[str, Summary]:
        """The files that have a type."""
        return {p: found for p, found in self.files.items() if found.type}

    @cached_property
    def existing(self) -> set[str]:
        """All that a link may name: files, symlinks, and folders without their final slash."""
        paths = {*self.bundle.paths, *self.bundle.symlinks}
        return paths | {folder[:-1] for folder in links.folders_of(paths)} | {""}

    @cached_property
    def by_folder(self) -> dict[str, dict[str, Summary]]:
        folders: dict[str, dict[str, Summary]] = {}
        for path, summary in self.files.items():
            folders.setdefault(folder_of(path), {})[path] = summary
        return folders

    @cached_property
    def _from_the_root(self) -> dict[str, str]:
        """Each file by the plainest target that names it, which spares most links any work."""
        return {f"/{p}": p for p in self.bundle.paths if not ("%" in p or "#" in p or "?" in p)}

    def destination(self, path: str, target: str) -> str | None:
        return self._from_the_root.get(target) or links.resolve(path, target)

    @cached_property
    def doubtful_links(self) -> list[tuple[str, int, str, str | None]]:
        """The file, line, target and destination of each link that is dead or has an anchor."""
        found, plain = [], set(self._from_the_root)
        for files in self.by_folder.values():
            good_here: set[str] = set()
            for path, summary in files.items():
                if plain.issuperset(targets := summary.targets()):
                    continue
                for target, line in zip(targets, summary.lines, strict=True):
                    if target not in plain and target not in good_here:
                        to = links.resolve(path, target)
                        if to in self.existing and "#" not in target:
                            good_here.add(target)
                        else:
                            found.append((path, line, target, to))
        return found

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
        plain = self._from_the_root.get
        found = {plain(target) or links.resolve(path, target) for target in summary.targets()}
        found.update(self.field_destination(path, value) for value, _ in summary.path_fields)
        return cast(set[str], found - {None, path})
