"""Everything that a run may know, from one commit of `wiki` and the libraries that it pins.

Verdicts are no part of it. They reach a run through recall alone.
"""

from functools import cached_property

from okf_tools.bundle import Bundle
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.grounding.finder import Finder
from sluice.knowledge.dimensions import Dimensions
from sluice.knowledge.feedback import Feedback, FeedbackKind, page_name
from sluice.knowledge.libraries import shelf_of
from sluice.knowledge.methods import Method
from sluice.knowledge.project import Project
from sluice.knowledge.requirements import Requirement
from sluice.knowledge.rules import Rule
from sluice.knowledge.shelf import Shelf, Shelves
from sluice.prices.model import PriceModel
from sluice_gate import policy, schedule
from sluice_gate.layout import POLICY, SCHEDULE


class Wiki:
    def __init__(self, repo: Repo, commit: str) -> None:
        self.commit = commit
        self._own = Shelf(repo, commit)
        self.project = Project.of(self._own.bundle)
        self.policy = policy.parse(self._own.bundle.read(POLICY))
        table = self._own.bundle.read(SCHEDULE)
        self.schedule = schedule.parse(table) if table else {}
        self.libraries = {library: shelf_of(library, repo) for library in self.project.libraries}
        self._shelves = [self._own, *self.libraries.values()]

    @cached_property
    def bundle(self) -> Bundle:
        """Its files, with each library's under `libraries/NAME/`."""
        return Shelves(self._shelves)

    @cached_property
    def requirements(self) -> dict[str, Requirement]:
        return {path: r for shelf in self._shelves for path, r in shelf.requirements.items()}

    @cached_property
    def rules(self) -> list[tuple[Requirement, Rule]]:
        return [rule for shelf in self._shelves for rule in shelf.rules]

    @cached_property
    def methods(self) -> dict[str, Method]:
        """The project's own method hides a library's of the same path."""
        found: dict[str, Method] = {}
        for shelf in self._shelves:
            for method in shelf.methods:
                found.setdefault(method.path.removeprefix(shelf.prefix), method)
        return {method.path: method for method in found.values()}

    @cached_property
    def dimensions(self) -> Dimensions:
        return Dimensions([Project.of(shelf.bundle) for shelf in self._shelves])

    @cached_property
    def _feedback(self) -> list[Feedback]:
        pages = map(Feedback.of, self._own.pages("feedback"))
        return [page.replace(human=not self.policy.is_persona(page.author)) for page in pages]

    def feedback(self, kind: FeedbackKind) -> list[Feedback]:
        """In the order of their paths. Where two disagree, the later one rules."""
        return [page for page in self._feedback if page.kind == kind]

    @cached_property
    def prices(self) -> PriceModel:
        return PriceModel.of([shelf.bundle for shelf in self._shelves])

    @cached_property
    def finder(self) -> Finder:
        return Finder(
            list(self.schedule.values()),
            list(self.requirements.values()),
            list(self.methods.values()),
            self.prices.items(),
        )

    @property
    def lacks(self) -> tuple[str, ...]:
        """What a run has to do without, and how to supply it."""
        lacks = [self.finder.lacks]
        if not self.requirements:
            lacks.append("With no requirements, no design saving is supported: sluice import docs.")
        if not self.prices.items():
            lacks.append(
                "With no price history, there are no price findings: sluice import prices."
            )
        return tuple(filter(None, lacks))

    def requirements_named(self, name: str) -> list[Requirement]:
        """By path, or by ref: two specifications may use the same one."""
        if found := self.requirements.get(name.lstrip("/")):
            return [found]
        return [r for r in self.requirements.values() if r.ref.casefold() == name.casefold()]

    def method_named(self, name: str) -> Method:
        for method in self.methods.values():
            if name.lstrip("/") in (method.path, page_name(method.path)):
                return method
        raise BadInput(f"The bundle has no method {name!r}. Give the name of a file in methods/.")
