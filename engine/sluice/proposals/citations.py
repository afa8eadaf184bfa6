"""Which clauses a measure stands on: one that is named or linked, or the best found."""

from collections.abc import Iterator, Sequence

from sluice.knowledge.feedback import Feedback
from sluice.knowledge.requirements import Requirement
from sluice.knowledge.wiki import Wiki
from sluice.proposals.approach import Approach
from sluice.proposals.measure import Citation
from sluice_gate.schedule import Line


def links(
    approach: str, lines: Sequence[Line], wiki: Wiki
) -> Iterator[tuple[Feedback, Requirement]]:
    """The requirements that experts have linked to this approach or any of these lines."""
    for link in wiki.feedback("link"):
        if link.concerns_any(approach, lines):
            yield from ((link, found) for found in wiki.requirements_named(link.requirement or ""))


def governs(requirement: Requirement, line: Line, approach: str, wiki: Wiki) -> bool:
    linked = any(found is requirement for _, found in links(approach, [line], wiki))
    return linked or wiki.finder.governs(requirement, line)


def clauses(approach: Approach, lines: Sequence[Line], wiki: Wiki) -> list[Citation]:
    """What could be cited for these lines, best first. An expert's choice leaves no other."""
    if approach.requirement:
        named = wiki.requirements_named(approach.requirement)
        named.sort(key=lambda r: not any(governs(r, line, approach.id, wiki) for line in lines))
        chosen = named[:1]
    else:
        chosen = [found for _, found in links(approach.id, lines, wiki)][-1:]
    if chosen and approach.quote:
        return [chosen[0].cite(approach.quote)]
    if chosen or approach.requirement:
        return [wiki.finder.quote(found, lines, approach.text) for found in chosen]
    return wiki.finder.clauses(lines, approach.text) if lines else []


def ungoverned(
    lines: Sequence[Line], cited: Sequence[Citation], approach: str, wiki: Wiki
) -> list[Line]:
    found = [wiki.requirements[c.path] for c in cited if c.path in wiki.requirements]
    return [line for line in lines if not any(governs(r, line, approach, wiki) for r in found)]


def further(
    first: Citation, approach: Approach, lines: Sequence[Line], wiki: Wiki
) -> tuple[Citation, ...]:
    """Clauses for the lines that the first one leaves out."""
    cited, unnamed = [first], approach.replace(requirement=None, quote=None)
    left = ungoverned(lines, cited, approach.id, wiki)
    for line in left if len(left) < len(lines) else ():
        if ungoverned([line], cited, approach.id, wiki):
            cited += clauses(unnamed, [line], wiki)[:1]
    return tuple(cited[1:])
