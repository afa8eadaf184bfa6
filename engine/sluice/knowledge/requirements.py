"""A requirement: one clause of a specification, with the lines that it says it governs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from okf_tools.concepts import Concept
from sluice.proposals.measure import Citation


@dataclass(frozen=True)
class Requirement:
    path: str
    ref: str
    title: str
    description: str
    body: str
    governs: tuple[str, ...] = ()
    """Prefixes of the cost codes that it governs."""

    @classmethod
    def of(cls, concept: Concept) -> Self:
        governs = concept.meta.get("governs") or []
        return cls(
            concept.path,
            concept.text("ref"),
            concept.title,
            concept.text("description"),
            concept.body,
            tuple(map(str, governs if isinstance(governs, list) else [governs])),
        )

    @cached_property
    def text(self) -> str:
        """The body on one line, since a quote must not depend on where lines were wrapped."""
        return " ".join(self.body.split())

    def says(self, quote: str) -> bool:
        return bool(quote.strip()) and " ".join(quote.split()) in self.text

    def cite(self, quote: str) -> Citation:
        return Citation(
            path=self.path, ref=self.ref, title=self.title, quote=" ".join(quote.split())
        )
