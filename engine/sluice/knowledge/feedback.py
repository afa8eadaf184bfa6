"""Experts' feedback: pages of `type: Feedback` that steer every later run.

Verdicts and new methods are feedback too, but have types of their own.
"""

import posixpath
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, model_validator

from okf_tools.concepts import Concept
from sluice.models import Model, OneOrMore
from sluice.proposals.approach import AnyCase, Approach, Name, Percents, StatedChange, Text, Values
from sluice.proposals.measure import Note
from sluice_gate.layout import FORMAT, require_format
from sluice_gate.schedule import Line

FeedbackKind = Literal["correction", "direction", "withdrawal", "waiver", "link", "context"]

_NEEDS: dict[FeedbackKind, tuple[tuple[str, ...], ...]] = {
    "correction": (("lines", "codes"), ("percent", "price")),
    "withdrawal": (("approach",),),
    "waiver": (("requirement",),),
    "link": (("requirement",), ("lines", "codes", "approach")),
}
"""For each kind, groups of keys. One key of each group must be given."""

_WHERE = {"lines", "codes", "approach"}
_TAKES: dict[FeedbackKind, set[str]] = {
    "correction": {*_WHERE, "percent", "price"},
    "direction": {"requirement", "change", "excludes", "verification"},
    "withdrawal": {"approach", "about"},
    "waiver": {*_WHERE, "requirement"},
    "link": {*_WHERE, "requirement"},
    "context": _WHERE,
}


class Feedback(Model):
    model_config = ConfigDict(extra="ignore")

    path: str
    title: str
    kind: Annotated[FeedbackKind, AnyCase]
    author: Name
    text: Text
    """The page's body: the expert's own words."""
    human: bool = True
    """False where the policy lists the author as a persona."""
    lines: OneOrMore[Name] = ()
    codes: OneOrMore[Name] = ()
    approach: Name | None = None
    about: str | None = None
    """The approach's words, since another mandate may use its id for something else."""
    requirement: Name | None = None
    percent: Percents | None = None
    price: Values | None = None
    change: OneOrMore[StatedChange] = ()
    excludes: OneOrMore[Name] = ()
    verification: str = ""

    @classmethod
    def of(cls, concept: Concept) -> Self:
        require_format(concept.meta.get("format", FORMAT), concept.path)
        page = {"path": concept.path, "title": concept.title, "text": concept.body}
        return cls.read({**concept.meta, **page}, concept.path)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for keys in _NEEDS.get(self.kind, ()):
            if not any(getattr(self, key) for key in keys):
                raise ValueError(f"a {self.kind} needs `{'` or `'.join(keys)}`")
        takes = _TAKES[self.kind]
        if stray := {key for keys in _TAKES.values() for key in keys if getattr(self, key)} - takes:
            raise ValueError(f"a {self.kind} takes {', '.join(sorted(takes))}; not {min(stray)}")
        if self.price and not self.approach:
            raise ValueError("a price needs `approach`: a line may have a finding and a substitute")
        if self.percent and self.percent[-1] > 100:
            raise ValueError("a line cannot fall by more than 100%")
        return self

    def concerns(self, approach: str, line: Line | None) -> bool:
        """Whether it is about this line of this approach. What it does not name is not narrowed."""
        if self.approach not in (None, approach):
            return False
        if not (self.lines or self.codes):
            return True
        return line is not None and (line.line in self.lines or line.code.startswith(self.codes))

    def concerns_any(self, approach: str, lines: Iterable[Line]) -> bool:
        return any(self.concerns(approach, line) for line in (None, *lines))

    @property
    def by(self) -> str:
        return self.author if self.human else f"the persona {self.author}"

    @property
    def note(self) -> Note:
        return Note(
            path=self.path, kind=self.kind, author=self.author, text=self.text, human=self.human
        )

    @property
    def direction(self) -> Approach:
        """A direction as an approach, named after its file."""
        stated = {key: getattr(self, key) for key in _TAKES["direction"]}
        return Approach(id=page_name(self.path), text=self.text, **stated)


def page_name(path: str) -> str:
    return posixpath.basename(path).removesuffix(".md")
