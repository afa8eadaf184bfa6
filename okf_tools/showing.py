"""One concept or section, with its standing and its neighbours."""

from typing import Any, NamedTuple, Self

from okf_tools import frontmatter, graph, trust
from okf_tools.check.survey import Survey
from okf_tools.concepts import Concept
from okf_tools.graph import Node
from okf_tools.sections import section


class Shown(NamedTuple):
    concept: Concept
    text: str
    """The body, or the section that was asked for."""
    trust: str
    links: list[Node]
    backlinks: list[Node]

    @classmethod
    def of(cls, survey: Survey, name: str, heading: str | None = None) -> Self:
        """`name` may end in `#heading`."""
        if heading is None and name not in survey.files and "#" in name:
            name, _, heading = name.rpartition("#")
        path = graph.named(survey, name)
        concept = Concept.parse(path, survey.bundle.read(path) or b"")
        return cls(
            concept,
            section(concept, heading) if heading else concept.body.strip("\r\n"),
            trust.tier(concept.meta, survey.version),
            [graph.node(survey, to) for to in sorted(survey.leads_to(path) & {*survey.concepts})],
            graph.backlinks(survey, path),
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "path": self.concept.path,
            "title": self.concept.title,
            "type": self.concept.type,
            "status": self.concept.status,
            "trust": self.trust,
            "frontmatter": self.concept.meta,
            "body": self.text,
            "links": [each._asdict() for each in self.links],
            "backlinks": [each._asdict() for each in self.backlinks],
        }

    def as_text(self) -> str:
        concept = self.concept
        standing = ", ".join(filter(None, [concept.type, concept.status, self.trust]))
        fields = [
            f"{key}: {value if isinstance(value, str) else frontmatter.inline(value)}"
            for key, value in concept.meta.items()
            if key not in ("type", "title", "status")
        ]
        parts = ["\n".join([concept.title, f"{concept.path} ({standing})", *fields]), self.text]
        for label, nodes in (("Links to", self.links), ("Linked from", self.backlinks)):
            if nodes:
                parts.append("\n".join([f"{label}:", *(f"  {n.path}  {n.title}" for n in nodes)]))
        return "\n\n".join(filter(None, parts)).replace("\r\n", "\n")
