"""One commit of one bundle, parsed: the project's own, or a library's."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from okf_tools.bundle import Bundle, Snapshot
from okf_tools.concepts import Concept, is_concept_path
from okf_tools.git import Repo
from sluice.knowledge.methods import Method
from sluice.knowledge.requirements import Requirement
from sluice.knowledge.rules import Rule, rules_of

# A server or an audit reads one commit after another, and they share nearly every page.
_parsed: dict[tuple[str, str], Concept] = {}
_MOST_PARSED = 8192


def _pages(bundle: Snapshot) -> list[Concept]:
    keys = [(path, oid) for path, oid in bundle.ids.items() if is_concept_path(path)]
    pages = {key: page for key in keys if (page := _parsed.get(key))}
    new = [key for key in keys if key not in pages]
    for key, data in zip(new, bundle.read_many(path for path, _ in new), strict=True):
        pages[key] = Concept.parse(key[0], data)
    if len(_parsed) > _MOST_PARSED:
        _parsed.clear()
    _parsed.update(pages)
    return [pages[key] for key in keys]


class Shelf:
    """Its pages are known by their path after `prefix`. Verdicts are not on it."""

    def __init__(self, repo: Repo, commit: str, prefix: str = "") -> None:
        files = {
            path: f for path, f in repo.tree(commit).items() if not path.startswith("verdicts/")
        }
        self.bundle = Snapshot(repo, files)
        self.prefix = prefix

    def pages(self, type_: str) -> list[Concept]:
        """Those of one type that are in force."""
        return self._by_type.get(type_, [])

    @cached_property
    def _by_type(self) -> dict[str, list[Concept]]:
        by_type = defaultdict(list)
        for concept in _pages(self.bundle):
            if concept.text("status").lower() != "deprecated":
                by_type[concept.type.lower()].append(
                    replace(concept, path=self.prefix + concept.path)
                )
        return by_type

    @cached_property
    def requirements(self) -> dict[str, Requirement]:
        return {page.path: Requirement.of(page) for page in self.pages("requirement")}

    @cached_property
    def rules(self) -> list[tuple[Requirement, Rule]]:
        pages = self.pages("requirement")
        return [(self.requirements[page.path], rule) for page in pages for rule in rules_of(page)]

    @cached_property
    def methods(self) -> list[Method]:
        return [Method.of(page) for page in self.pages("method")]


class Shelves(Bundle):
    """A project and its libraries, read as one bundle."""

    def __init__(self, shelves: Sequence[Shelf]) -> None:
        self.home = shelves[0].bundle.home
        self._places = {
            shelf.prefix + path: (shelf.bundle, path)
            for shelf in shelves
            for path in shelf.bundle.paths
        }

    @property
    def paths(self) -> Collection[str]:
        return self._places.keys()

    def read(self, path: str) -> bytes | None:
        bundle, own_path = self._places.get(path, (None, ""))
        return bundle.read(own_path) if bundle else None

    def read_many(self, paths: Iterable[str], limit: int | None = None) -> Iterator[bytes]:
        for bundle, places in groupby(map(self._places.__getitem__, paths), key=lambda at: at[0]):
            yield from bundle.read_many([path for _, path in places], limit)

    def identify(self, paths: Collection[str]) -> dict[str, str]:
        places = ((path, *self._places[path]) for path in paths)
        return {path: bundle.ids[own_path] for path, bundle, own_path in places}
