"""The proposer's steps as native tool calls, for a model that can find its own way."""

from collections.abc import Iterator

from sluice.agents.asking import LONGEST_APPROACH, NO_LINES, quoted
from sluice.agents.choices import Choice, Choices
from sluice.agents.prompts import prompt
from sluice.agents.questions import Unreadable
from sluice.agents.seat import Seat
from sluice.agents.transcript import Reply, ToolCall
from sluice.grounding.citing import constrains
from sluice.grounding.lead import Lead
from sluice.navigation.excerpts import clip, described, some
from sluice.navigation.navigator import LINES, Navigator, Tool
from sluice.proposals.citations import governs, links
from sluice.proposals.measure import Citation


async def choose(seat: Seat, choices: Choices, objection: str) -> Choice:
    desk = _Desk(choices)
    lead = choices.brief.lead
    if choices.is_stated and not (lead.lines and desk.has_choice_of_clause(lead)):
        return Choice(lead, next(iter(choices.clauses(lead.lines)), None))
    listed = (some(map(described, group), LINES, "; ") for group in choices.groups.values())
    text = prompt(
        "tools",
        approach=clip(choices.brief.approach.text, LONGEST_APPROACH),
        objection=objection,
        candidates="\n".join(f"- {group}" for group in listed),
    )
    tools: list[Tool] = [desk.choose_lines, *desk.navigator.reading_tools, desk.declare_requirement]
    return await seat.reply(
        "tools", text, desk.outcome, desk.obvious(), tools=tools, is_done=lambda: bool(desk.choice)
    )


class _Desk:
    """The state of one turn. A tool's docstring is what the model is told about it."""

    def __init__(self, choices: Choices) -> None:
        self.navigator = Navigator(choices.bench.wiki)
        self.choice: Choice | None = None
        self._choices = choices
        self._lead: Lead | None = None
        self._unconfirmed: Lead | None = None

    def choose_lines(self, lines: list[str | int]) -> str:
        """Choose the schedule lines that the approach would make cheaper, by line number."""
        choices, named = self._choices, [str(line).strip() for line in lines]
        listed = {line.line: line for group in choices.groups.values() for line in group}
        looked_up = filter(choices.bench.in_scope, self.navigator.looked_up.values())
        known = listed | {line.line: line for line in looked_up}
        if choices.is_stated:
            return self._take(choices.brief.lead)
        if not named:
            self.choice = Choice(self._unconfirmed or choices.nothing(NO_LINES))
            return "Noted: no line."
        if strangers := [line for line in named if line not in known]:
            unknown = clip(some(strangers), 80)
            return f"Refused: {unknown} is no line on offer. Choose from {some(known, 30)}."
        lead = choices.confirm([known[line] for line in dict.fromkeys(named)])
        if not lead.lines:
            self._lead, self._unconfirmed = None, lead
        if not lead.lines or choices.is_spent(lead.lines):
            why = "were turned down" if lead.lines else "are not what the approach names"
            return f"Refused: these lines {why}. Choose from {some(listed, 30)}, or none."
        return self._take(lead)

    def declare_requirement(self, name: str, quote: str) -> str:
        """Name the clause that limits the change, once read, and quote it word for word."""
        if self._lead is None:
            return "Refused: call choose_lines first."
        self.navigator.declared = None
        said = self.navigator.declare_requirement(name, quote)
        if (clause := self.navigator.declared) is None:
            return said
        if not self._limits(clause, self._lead):
            return f"Refused: that clause sets no limit on these lines. {self._offer(self._lead)}"
        self.choice = Choice(self._lead, clause)
        return said

    def outcome(self, _said: str) -> Choice:
        if self.choice:
            return self.choice
        if self._lead:
            raise Unreadable("no clause was declared with declare_requirement.")
        if self._unconfirmed:
            return Choice(self._unconfirmed)
        raise Unreadable("choose_lines was not called. (`--drive questions` needs no tools.)")

    def has_choice_of_clause(self, lead: Lead) -> bool:
        """Not where an expert has named or linked one, or where none governs the lines."""
        approach, wiki = self._choices.brief.approach, self._choices.bench.wiki
        is_linked = any(any(links(approach.id, [line], wiki)) for line in lead.lines)
        return not (approach.requirement or is_linked) and bool(self._choices.clauses(lead.lines))

    def obvious(self) -> Iterator[Reply]:
        """The calls that take the top of the ranking."""
        if self._lead is None:
            first = [line.line for line in next(iter(self._choices.groups.values()), ())]
            yield Reply(tools=(ToolCall.of("choose_lines", lines=first),))
        for clause in self._choices.clauses(self._lead.lines)[:1] if self._lead else ():
            yield Reply(tools=(ToolCall.of("read_concept", name=clause.path),))
            call = ToolCall.of("declare_requirement", name=clause.path, quote=clause.quote)
            yield Reply(tools=(call,))

    def _take(self, lead: Lead) -> str:
        self._lead = lead
        if not self.has_choice_of_clause(lead):
            self.choice = Choice(lead, next(iter(self._choices.clauses(lead.lines)), None))
        return f"Chosen: {some(line.line for line in lead.lines)}. {self._offer(lead)}"

    def _offer(self, lead: Lead) -> str:
        rows = (f"\n- {c.path}: {quoted(c, 160)}" for c in self._choices.clauses(lead.lines))
        return "Clauses that govern them, best first:" + "".join(rows)

    def _limits(self, clause: Citation, lead: Lead) -> bool:
        approach, wiki = self._choices.brief.approach, self._choices.bench.wiki
        requirement = wiki.requirements[clause.path]
        return (
            constrains(clause.title)
            and not self._choices.is_spent_clause(lead.lines, clause.path)
            and any(governs(requirement, line, approach.id, wiki) for line in lead.lines)
        )
