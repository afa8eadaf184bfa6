"""Which approaches a run takes up, and in what order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from okf_tools.errors import BadInput
from sluice.grounding.lead import Lead
from sluice.knowledge.feedback import page_name
from sluice.knowledge.methods import Method
from sluice.knowledge.wiki import Wiki
from sluice.models import refuse_near_miss
from sluice.proposals.approach import Approach, Mandate, StatedChange
from sluice.proposals.measure import AMOUNT_LEVERS
from sluice.proposals.proposal import Proposal
from sluice.proposals.ranges import line_of
from sluice.recall.memory import standing_of
from sluice.runs.artefacts import Row
from sluice.runs.bench import Bench, Brief
from sluice_gate.schedule import Line


@dataclass(frozen=True)
class Plan:
    briefs: Sequence[Brief]
    set_aside: Sequence[Row]


def plan(bench: Bench, mandate: Mandate | None, max_proposals: int | None) -> Plan:
    """A mandate keeps its order. What Sluice finds by itself comes best first."""
    wiki = bench.wiki
    briefs, set_aside = [], {}
    for approach in stated_approaches(wiki, mandate):
        if narrowed := _within(brief(approach, wiki), bench):
            briefs.append(narrowed)
        else:
            set_aside[approach.id] = row(approach, status="out of scope")
    if mandate is None or not mandate.approach:
        taken = {each.approach.id for each in briefs} | set_aside.keys()
        found = [
            _within(each, bench) for each in _discoveries(wiki) if each.approach.id not in taken
        ]
        briefs += [each for each, _ in _ranked(filter(None, found), bench)]

    set_aside |= {gone.approach: gone for b in briefs if (gone := withdrawn(b.approach, wiki))}
    if max_proposals:
        ranked = _ranked((each for each in briefs if each.approach.id not in set_aside), bench)
        for each in [each for each, proposal in ranked if not proposal.judged][max_proposals:]:
            set_aside[each.approach.id] = row(each.approach, status="over the limit")
    return Plan([b for b in briefs if b.approach.id not in set_aside], list(set_aside.values()))


def row(approach: Approach, **fields: object) -> Row:
    return Row(approach=approach.id, text=approach.text, **fields)


def stated_approaches(wiki: Wiki, mandate: Mandate | None) -> list[Approach]:
    """The mandate's approaches, and the directions that experts have added."""
    approaches = {approach.id: approach for approach in mandate.approach} if mandate else {}
    for page in wiki.feedback("direction"):
        if approaches.setdefault(page.direction.id, page.direction) != page.direction:
            raise BadInput(f"{page.path} has the name of another approach. Rename one of them.")
    return list(approaches.values())


def withdrawn(approach: Approach, wiki: Wiki, formerly: str = "") -> Row | None:
    for page in wiki.feedback("withdrawal"):
        if page.approach in (approach.id, formerly) and page.about in (None, approach.text):
            return row(approach, status="withdrawn", reason=f"Withdrawn by {page.by}: {page.text}")
    return None


def brief(approach: Approach, wiki: Wiki) -> Brief:
    for name in approach.uses:
        refuse_near_miss(name, wiki.project.limits, f"{approach.id}, uses")
    method = wiki.method_named(approach.method) if approach.method else None
    return Brief(approach, (_stated if approach.change else _worded)(approach, method, wiki))


def _worded(approach: Approach, method: Method | None, wiki: Wiki) -> Lead:
    lead = wiki.finder.approach(approach.text)
    if method is None:
        return lead
    if not lead.lines:
        lead = next((found for found in wiki.finder.leads() if found.method == method), lead)
    return replace(lead, text=approach.text, method=method, lever=method.lever)


def _stated(approach: Approach, method: Method | None, wiki: Wiki) -> Lead:
    named = dict.fromkeys(line_of(change, wiki) for change in approach.change)
    lines = tuple(wiki.schedule[line] for line in named if line in wiki.schedule)
    if method is None and (found := wiki.finder.method_for(lines, approach.text)):
        levers = {change.lever for change in approach.change}
        method = found if levers <= {found.lever, *AMOUNT_LEVERS} else None
    return Lead(approach.text, lines, method=method)


def price_brief(line: Line) -> Brief:
    text = f"{line.description or line.code} is priced well above its history"
    change = StatedChange(lever="reprice", line=line.line)
    return Brief(
        Approach(id=f"price-{line.line}", text=text, change=(change,)), Lead(text, (line,))
    )


def _within(brief: Brief, bench: Bench) -> Brief | None:
    """The brief cut down to the run's scope. What an expert stated is taken whole or not at all."""
    lead = brief.lead
    lines = tuple(filter(bench.in_scope, lead.lines))
    if lines != lead.lines and (brief.approach.change or not lines):
        return None
    groups = (tuple(filter(bench.in_scope, group)) for group in lead.candidates)
    return replace(brief, lead=replace(lead, lines=lines, candidates=tuple(filter(None, groups))))


def _discoveries(wiki: Wiki) -> Iterator[Brief]:
    taken: set[str] = set()
    for lead in wiki.finder.leads():
        assert lead.method
        name = page_name(lead.method.path)
        yield Brief(Approach(id=lead.method.path if name in taken else name, text=lead.text), lead)
        taken.add(name)
    for line in wiki.schedule.values():
        if wiki.prices.finding(line, wiki.project.stage, wiki.project.id):
            yield price_brief(line)


def _ranked(briefs: Iterable[Brief], bench: Bench) -> list[tuple[Brief, Proposal]]:
    def rank(weighed: tuple[Brief, Proposal]) -> tuple[bool, float]:
        proposal = weighed[1]
        mean = float(proposal.saving.mean) if proposal.saving else 0
        return proposal.outcome != "validated", -mean * standing_of(proposal.earlier)

    return sorted(((each, bench.top(each)) for each in briefs), key=rank)
