"""The concepts of a bundle and the links between them."""

from collections.abc import Collection
from typing import NamedTuple, Self

from okf_tools.check.survey import Survey
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from okf_tools.links import as_folder


class Node(NamedTuple):
    path: str
    title: str
    type: str


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[tuple[str, str]]
    """From the concept that has the link or the path field to the one that it names."""

    @classmethod
    def of(cls, survey: Survey) -> Self:
        concepts = survey.concepts
        edges = [
            (path, to)
            for path in concepts
            for to in sorted(survey.leads_to(path))
            if to in concepts
        ]
        return cls([node(survey, path) for path in concepts], edges)

    def within(self, folder: str) -> Self:
        return self._only({n.path for n in self.nodes if n.path.startswith(as_folder(folder))})

    def around(self, path: str, depth: int) -> Self:
        """The concepts at most `depth` links from `path`, in either direction."""
        near = {path}
        for _ in range(depth):
            wider = {end for edge in self.edges if not near.isdisjoint(edge) for end in edge}
            if wider <= near:
                break
            near |= wider
        return self._only(near)

    def as_json(self) -> dict[str, object]:
        return {
            "nodes": [each._asdict() for each in self.nodes],
            "edges": [{"from": source, "to": target} for source, target in self.edges],
        }

    def as_mermaid(self) -> str:
        names = {each.path: f"n{at}" for at, each in enumerate(self.nodes)}
        boxes = [f'  {names[each.path]}["{_label(each.title)}"]' for each in self.nodes]
        arrows = [f"  {names[source]} --> {names[target]}" for source, target in self.edges]
        return "\n".join(["flowchart LR", *boxes, *arrows])

    def _only(self, paths: Collection[str]) -> Self:
        edges = [edge for edge in self.edges if edge[0] in paths and edge[1] in paths]
        return type(self)([each for each in self.nodes if each.path in paths], edges)


def node(survey: Survey, path: str) -> Node:
    summary = survey.files[path]
    return Node(path, Concept(path, {"title": summary.title}, "").title, summary.type)


def backlinks(survey: Survey, path: str) -> list[Node]:
    """The concepts that lead to `path`."""
    return [node(survey, other) for other in survey.concepts if path in survey.leads_to(other)]


def named(survey: Survey, name: str) -> str:
    """The path of the file that `name` is the path, id, `ref`, file name or title of."""
    bare = name.removeprefix("./").lstrip("/").removesuffix(".md")
    if f"{bare}.md" in survey.files:
        return f"{bare}.md"
    files, folded = survey.files.items(), name.casefold()
    found = (
        [path for path, summary in files if summary.ref and summary.ref.casefold() == folded]
        or [path for path, _ in files if path.endswith(f"/{bare}.md")]
        or [path for path, summary in files if summary.title and summary.title.casefold() == folded]
    )
    if len(found) > 1:
        some = ", ".join(found[:10])
        raise BadInput(f"{name!r} names {len(found)} concepts. Give one path, such as: {some}.")
    if not found:
        raise BadInput(f"The bundle has no concept {name!r}. Find it with `sluice search`.")
    return found[0]


def _label(title: str) -> str:
    """Mermaid reads `#59;` as a character, so no title can end its box or bring markup."""
    plain = " ".join(title.split()) or " "
    return "".join(c if c.isalnum() or c in " .,-_()'/" else f"#{ord(c)};" for c in plain)
