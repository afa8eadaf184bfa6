"""From an approach and a proposer's choice to a measure: the model chooses, code counts."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from sluice.grounding.lead import Lead
from sluice.knowledge.methods import Method
from sluice.knowledge.wiki import Wiki
from sluice.proposals import citations, ranges
from sluice.proposals.approach import Approach, StatedChange
from sluice.proposals.measure import AMOUNT_LEVERS, Change, Citation, Learned, Measure, Note
from sluice.proposals.wording import name
from sluice_gate.schedule import Line

Lessons = Callable[[Method, Sequence[Line]], Learned | None]


def draft(
    approach: Approach, lead: Lead, citation: Citation | None, wiki: Wiki, lessons: Lessons
) -> Measure:
    """What the approach states outranks the lead. With no citation, the best clause is taken."""
    stated = approach.change or [_stated(lead, line, approach.text) for line in lead.lines]
    lines, method = lead.lines, lead.method
    from_method = method and any(
        change.lever == "reduce" and not change.percent for change in stated
    )
    learned = lessons(method, lines) if method and from_method else None
    cut = ranges.shifted(method, learned) if method else ranges.ASSUMED_CUT
    cut = ranges.apart_from_words(cut, approach.text)
    changes = [ranges.resolve(change, cut, wiki) for change in stated]
    changes, corrections = _corrected(changes, approach, wiki)
    # An expert who gives a bare figure, or the costs too, is taken at their word.
    follows = from_method or approach.method or not approach.change
    if method and changes and follows and not any(c.lever in AMOUNT_LEVERS for c in changes):
        changes += ranges.method_costs(method, changes, wiki)

    if citation is None and not any(change.lever == "reprice" for change in stated):
        citation = next(iter(citations.clauses(approach, lines, wiki)), None)
    return Measure(
        **approach.model_dump(include={"text", "claimed_saving", "excludes", "requires", "uses"}),
        approach=approach.id,
        changes=tuple(changes),
        requirement=citation,
        further_requirements=citations.further(citation, approach, lines, wiki) if citation else (),
        method=method.path if method else None,
        learned=learned,
        notes=tuple(dict.fromkeys([*corrections, *_notes(approach, lines, wiki)])),
        drawbacks=approach.drawbacks or (method.drawbacks if method else ""),
        verification=approach.verification or (method.verification if method else ""),
        doubt=_doubt(approach, lead, wiki),
        candidates=() if changes else tuple("; ".join(map(name, g)) for g in lead.candidates),
    )


def lines_of(changes: Iterable[Change], wiki: Wiki) -> tuple[Line, ...]:
    named = dict.fromkeys(change.line for change in changes)
    return tuple(wiki.schedule[line] for line in named if line in wiki.schedule)


def _stated(lead: Lead, line: Line, text: str) -> StatedChange:
    if lead.lever == "reduce":
        return StatedChange(lever="reduce", line=line.line, percent=ranges.percent_in(text))
    if lead.lever != "substitute":
        return StatedChange(lever=lead.lever, line=line.line)
    item = lead.substitutes.get(line.line)
    target = (item.code or item.description) if item else lead.instead
    return StatedChange(lever="substitute", line=line.line, item=target[:200].strip() or None)


def _corrected(
    changes: list[Change], approach: Approach, wiki: Wiki
) -> tuple[list[Change], list[Note]]:
    """Each change under the latest correction that fits it, and the corrections that counted."""
    latest: dict[int, tuple[Change, Note]] = {}
    for correction, (at, change) in product(wiki.feedback("correction"), enumerate(changes)):
        concerned = correction.concerns(approach.id, wiki.schedule.get(change.line or ""))
        if concerned and (new := ranges.corrected(change, correction)) is not change:
            latest[at] = new, correction.note
    fixed = [latest[at][0] if at in latest else change for at, change in enumerate(changes)]
    return fixed, [note for _, note in latest.values()]


def _notes(approach: Approach, lines: Sequence[Line], wiki: Wiki) -> Iterable[Note]:
    for direction in wiki.feedback("direction"):
        if direction.direction == approach:
            yield direction.note
    yield from (link.note for link, _ in citations.links(approach.id, lines, wiki))
    for context in wiki.feedback("context"):
        if context.concerns_any(approach.id, lines):
            yield context.note


def _doubt(approach: Approach, lead: Lead, wiki: Wiki) -> str | None:
    if not (approach.change or lead.lines):
        return lead.doubt or "Nothing in the schedule fits this approach."
    if approach.requirement and not wiki.requirements_named(approach.requirement):
        return f"The bundle has no requirement {approach.requirement}. Check the ref, or import it."
    return None
