"""One agent's way through a bundle. Each tool returns text, and a refusal names valid choices.

A tool's docstring is what the agent is told about it.
"""

import posixpath
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache

from okf_tools.bundle import Bundle
from okf_tools.concepts import INDEX, Concept
from okf_tools.errors import BadInput
from okf_tools.links import as_folder
from okf_tools.queries import Query
from okf_tools.sections import section as section_of
from sluice.grounding.sentences import sentences
from sluice.grounding.words import stem_set
from sluice.knowledge.wiki import Wiki
from sluice.navigation.excerpts import clip, page_of, pages, priced, some, without_verdicts
from sluice.proposals.measure import Citation
from sluice.wiki.searching import ItemSearch
from sluice_gate.schedule import Line

HITS = 6
LINES = 15
SHORTEST_QUOTE = 5
"""In words. Fewer could be found in any clause."""

Tool = Callable[..., str]

_search_of = lru_cache(maxsize=2)(ItemSearch)


class Navigator:
    """It remembers what it has shown, so make one for each conversation."""

    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._bundle: Bundle = wiki.bundle
        self.opened: dict[str, None] = {}
        """The paths of the requirements that were read."""
        self.looked_up: dict[str, Line] = {}
        self.declared: Citation | None = None

    @property
    def reading_tools(self) -> list[Tool]:
        return [self.list_folder, self.read_index, self.read_concept, self.search, self.cost_lines]

    @property
    def tools(self) -> list[Tool]:
        return [*self.reading_tools, self.declare_requirement]

    def list_folder(self, folder: str = "", page: int = 1) -> str:
        """List the folders and pages in a folder of the bundle. The top is the empty name."""
        if not (names := self._names(_folder(folder))):
            return f"Refused: there is no such folder. The top holds: {some(self._names(''))}."
        return page_of("\n".join(names), page)

    def read_index(self, folder: str = "", page: int = 1) -> str:
        """Read a folder's index, which says what each page in it is about."""
        if index := self._concept(_folder(folder) + INDEX):
            return page_of(without_verdicts(index.body).strip(), page)
        return self.list_folder(folder, page)

    def read_concept(self, name: str, section: str = "", page: int = 1) -> str:
        """Read a page by its path, or a clause by its number. `section` is one of its headings."""
        path = self._path(name)
        if not (concept := self._concept(path)):
            paths = [hit.path for hit in _search_of(self._bundle).find(name, HITS)]
            choices = some(paths or self._names(""))
            return f"Refused: {clip(name, 80)!r} is not one page of the bundle. Try: {choices}."
        concept = Concept(path, concept.meta, without_verdicts(concept.body))
        try:
            text = section_of(concept, section) if section else concept.body.strip()
        except BadInput as error:
            return f"Refused: {clip(str(error), 600)}"
        if path in self._wiki.requirements and page in pages(text):
            self.opened[path] = None
        return page_of(text, page, above=f"{_label(concept)}\n\n")

    def search(self, query: str) -> str:
        """Search the bundle's pages by words. The best come first."""
        found = []
        for hit in _search_of(self._bundle).find(query, HITS):
            if concept := self._concept(hit.path):
                passage = Query.parse(query).snippet(without_verdicts(concept.body))
                found.append(f"{_label(concept)}\n  {passage}")
        return "\n".join(found) or "No page has these words. Try others, or read an index."

    def cost_lines(self, query: str = "") -> str:
        """Look up schedule lines by words, a code's start or a line number; else the largest."""
        query, words = query.strip(), stem_set(query)

        def fit(line: Line) -> int:
            named = not query or query == line.line or line.code.startswith(query)
            return 100 * (query == line.line) + 10 * named + len(words & stem_set(line.description))

        lines = self._wiki.schedule.values()
        found = sorted(filter(fit, lines), key=lambda line: (-fit(line), -(line.amount or 0)))
        self.looked_up |= {line.line: line for line in found[:LINES]}
        rows = some(map(priced, found), LINES, "\n")
        return rows or "No line has these words. An empty query gives the largest lines."

    def declare_requirement(self, name: str, quote: str) -> str:
        """Name the clause that governs the change, once read, and quote it word for word."""
        if (path := self._path(name)) not in self.opened:
            opened = some(self.opened) or "none yet"
            return f"Refused: open the clause with read_concept first. Open clauses: {opened}."
        clause = self._wiki.requirements[path]
        is_whole = len(quote.split()) >= min(SHORTEST_QUOTE, len(clause.text.split()))
        if not (is_whole and clause.says(quote)):
            said = [sentence.text for sentence in sentences(without_verdicts(clause.body))]
            nearest = get_close_matches(quote[:500], said, n=2, cutoff=0)
            choices = " or ".join(f"“{text[:500]}”" for text in nearest)
            return f"Refused: quote a sentence of {path} word for word, such as {choices}"
        self.declared = clause.cite(quote)
        return f"Declared {clause.ref or path}."

    def _path(self, name: str) -> str:
        name = name.strip()
        named = self._wiki.requirements_named(name) if name else []
        opened = [clause for clause in named if clause.path in self.opened]
        if len(found := opened or named) == 1:
            return found[0].path
        path = posixpath.normpath(name.partition("#")[0].lstrip("/"))
        return path if path.endswith(".md") else f"{path}.md"

    def _concept(self, path: str) -> Concept | None:
        data = self._bundle.read(path)
        concept = None if data is None else Concept.salvage(path, data)
        return concept if concept and concept.type.lower() != "verdict" else None

    def _names(self, folder: str) -> list[str]:
        pages = (p for p in self._bundle.paths if p.startswith(folder) and p.endswith(".md"))
        steps = (path.removeprefix(folder).partition("/") for path in pages)
        return list(dict.fromkeys(folder + name + slash for name, slash, _ in steps))


def _folder(name: str) -> str:
    return as_folder(name.strip().removesuffix(INDEX))


def _label(concept: Concept) -> str:
    status = "" if concept.status == "stable" else f"({concept.status})"
    return clip(f"{concept.path}: {concept.text('ref')} {concept.title} {status}", 300)
