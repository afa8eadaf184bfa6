"""Everything that a run may know, read from one commit of `wiki`. Verdicts are not part of it."""

from functools import cached_property

from okf_tools.bundle import Snapshot
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.grounding.finder import Finder
from sluice.knowledge.feedback import Feedback, FeedbackKind, page_name
from sluice.knowledge.methods import Method
from sluice.knowledge.project import Project
from sluice.knowledge.requirements import Requirement
from sluice.knowledge.rules import Rule, rules_of
from sluice.prices.model import PriceModel
from sluice_gate import policy, schedule
from sluice_gate.layout import POLICY, SCHEDULE


class Wiki:
    def __init__(self, repo: Repo, commit: str) -> None:
        self.commit = commit
        files = repo.tree(commit)
        self.bundle = Snapshot(
            repo, {p: f for p, f in files.items() if not p.startswith("verdicts/")}
        )
        self.project = Project.of(self.bundle)
        self.policy = policy.parse(self.bundle.read(POLICY))
        table = self.bundle.read(SCHEDULE)
        self.schedule = schedule.parse(table) if table else {}

    @cached_property
    def _concepts(self) -> dict[str, list[Concept]]:
        """The pages in force, by type."""
        by_type: dict[str, list[Concept]] = {"requirement": [], "method": [], "feedback": []}
        for concept in self.bundle.concepts():
            if concept.type.lower() in by_type and concept.text("status").lower() != "deprecated":
                by_type[concept.type.lower()].append(concept)
        return by_type

    @cached_property
    def requirements(self) -> dict[str, Requirement]:
        return {concept.path: Requirement.of(concept) for concept in self._concepts["requirement"]}

    @cached_property
    def rules(self) -> list[tuple[Requirement, Rule]]:
        concepts = self._concepts["requirement"]
        return [(self.requirements[c.path], rule) for c in concepts for rule in rules_of(c)]

    @cached_property
    def methods(self) -> dict[str, Method]:
        return {concept.path: Method.of(concept) for concept in self._concepts["method"]}

    @cached_property
    def _feedback(self) -> list[Feedback]:
        return [Feedback.of(concept) for concept in self._concepts["feedback"]]

    def feedback(self, kind: FeedbackKind) -> list[Feedback]:
        """In the order of their paths. Where two disagree, the later one rules."""
        return [page for page in self._feedback if page.kind == kind]

    @cached_property
    def prices(self) -> PriceModel:
        return PriceModel.of([self.bundle])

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
        missing = {
            "No requirements, so no design saving is supported: `sluice import docs`.": not self.requirements,
            "No price history, so there are no price findings: `sluice import prices`.": not self.prices.items(),
            self.finder.lacks or "": self.finder.lacks,
        }
        return tuple(sentence for sentence, is_missing in missing.items() if is_missing)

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
