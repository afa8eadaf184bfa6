"""Magentic over the bundle, to suggest approaches. A suggestion is words and nothing more: it is
grounded, debated and validated like an engineer's."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import repeat

from agent_framework import Message
from agent_framework_orchestrations import (
    MagenticBuilder,
    MagenticContext,
    MagenticManagerBase,
    MagenticPlanReviewRequest,
    MagenticPlanReviewResponse,
    MagenticProgressLedger,
    MagenticProgressLedgerItem,
)

from sluice.agents.asking import quoted
from sluice.agents.prompts import prompt
from sluice.agents.questions import Question, Unreadable
from sluice.agents.seat import Seat
from sluice.agents.session import Session
from sluice.agents.speaker import Speaker
from sluice.agents.transcript import Reply
from sluice.grounding.descriptions import can_be_lowered
from sluice.knowledge.wiki import Wiki
from sluice.navigation.excerpts import clip, priced, some, work_of
from sluice.navigation.navigator import Navigator
from sluice.proposals.approach import Approach, Mandate
from sluice.runs.artefacts import Stop
from sluice.runs.run import Options
from sluice_gate.schedule import Line

_EXPLORER, _DONE = "explorer", "done"
_SHOWN = 10
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def explore(session: Session, wiki: Wiki, options: Options) -> Mandate:
    """The mandate with what was suggested, however far the exploration got."""
    mandate, lines = options.mandate or Mandate(), wiki.schedule.values()
    scope = wiki.dimensions.scope(options.dimensions, lines)
    manager = _Manager(session, wiki, mandate, [n for n in lines if scope is None or n in scope])
    session.run(lambda: _lead(manager, session))
    taken = {approach.id for approach in mandate.approach}
    ids = (f"explored-{n}" for n in range(1, len(taken) + len(manager.found) + 1))
    free = (name for name in ids if name not in taken)
    added = (Approach(id=name, text=text) for name, text in zip(free, manager.found, strict=False))
    return mandate.replace(approach=(*mandate.approach, *added))


async def _lead(manager: _Manager, session: Session) -> None:
    reviewer = session.setup.plan_reviewer
    workflow = MagenticBuilder(
        participants=[Speaker(_EXPLORER, manager.examine)],
        manager=manager,
        enable_plan_review=bool(reviewer),
    ).build()
    result = await workflow.run(manager.objective)
    plans = 0
    while reviewer and (requests := result.get_request_info_events()):
        request: MagenticPlanReviewRequest = requests[0].data
        review, plans = session.review(reviewer, "", f"Plan: {request.plan.text}"), plans + 1
        if not (review.approved or review.comment):
            return
        if not review.approved and plans >= (cap := session.caps.attempts):
            detail = "No plan was approved."
            session.meter.halt(Stop(kind="attempts", limit=cap, observed=plans, detail=detail))
        answer: MagenticPlanReviewResponse = (
            request.approve() if review.approved else request.revise(review.comment)
        )
        result = await workflow.run(responses={requests[0].request_id: answer})


class _Manager(MagenticManagerBase):
    """The standard manager keeps its ledger as free-form JSON, which small models cannot write.
    This one asks a single question with fixed answers."""

    def __init__(
        self, session: Session, wiki: Wiki, mandate: Mandate, lines: Iterable[Line]
    ) -> None:
        # Magentic is unbounded in whatever is not given here.
        super().__init__(
            max_round_count=session.setup.explore, max_stall_count=2, max_reset_count=2
        )
        self.objective = clip(mandate.objective, 600) or "Lower the project's cost."
        self.found: list[str] = []
        self._known = [clip(approach.text, 120) for approach in mandate.approach]
        self._seat = Seat(session, "explorer", "")
        self._wiki = wiki
        self._plan = ""
        self._was_fruitful = True
        self._left = sorted(filter(can_be_lowered, lines), key=lambda line: -(line.amount or 0))

    async def plan(self, magentic_context: MagenticContext) -> Message:
        comments = [
            message for message in magentic_context.chat_history[1:] if message.role == "user"
        ]
        objection = f"The engineer asks: {clip(comments[-1].text, 400)}\n" if comments else ""
        lines = "\n".join(map(priced, self._shown.values()))
        text = prompt("plan", objective=self.objective, lines=lines, objection=objection)
        self._plan = largest_first = "Examine the largest lines first."
        with suppress(Unreadable):
            self._plan = await self._seat.reply(
                "plan", text, _words, repeat(Reply(text=largest_first))
            )
        return Message("assistant", [self._plan])

    async def replan(self, magentic_context: MagenticContext) -> Message:
        return await self.plan(magentic_context)

    async def create_progress_ledger(
        self, magentic_context: MagenticContext
    ) -> MagenticProgressLedger:
        options = {key: work_of([line]) for key, line in self._shown.items()}
        found = some((f"- {text}" for text in [*self.found[::-1], *self._known]), _SHOWN, "\n")
        text = prompt("next", plan=self._plan, found=found or "none")
        choice = _DONE
        with suppress(Unreadable):
            question = Question("next", text, options | {_DONE: "nothing more is worth a look"})
            choice = (await self._seat.ask(question)).choice if options else _DONE
        answers = (choice == _DONE, False, self._was_fruitful, _EXPLORER, choice)
        return MagenticProgressLedger(*(MagenticProgressLedgerItem("", a) for a in answers))

    async def prepare_final_answer(self, magentic_context: MagenticContext) -> Message:
        return Message("assistant", ["\n".join(self.found)])

    async def examine(self, number: str) -> str:
        line, session = self._shown[number], self._seat.session
        self._left.remove(line)
        clauses = self._wiki.finder.clauses([line], line.description, limit=2)
        said = "\n".join(f"- {quoted(clause, 300)}" for clause in clauses) or "nothing"
        text = prompt("suggest", plan=self._plan, line=priced(line), clauses=said)
        tools = Navigator(self._wiki).reading_tools if session.setup.uses_tools("explorer") else []
        obvious = repeat(Reply(text=f"Use less {line.description}"))
        read, suggestion = partial(_suggestion, source=f"{line.description} {said}"), ""
        with suppress(Unreadable):
            suggestion = await self._seat.reply("suggest", text, read, obvious, tools=tools)
        self._was_fruitful = suggestion not in ("", *self.found, *self._known)
        if self._was_fruitful:
            self.found.append(suggestion)
            session.report(f"Suggested: {suggestion}")
        return suggestion

    @property
    def _shown(self) -> Mapping[str, Line]:
        return {line.line: line for line in self._left[:_SHOWN]}


def _words(reply: str) -> str:
    if not (words := clip(reply.rpartition("</think>")[2], 400)):
        raise Unreadable("it is empty.")
    return words


def _suggestion(reply: str, source: str) -> str:
    """It becomes a proposal's title, where an invented figure would pass for a fact."""
    words = _words(reply)
    if invented := set(_FIGURE.findall(words)).difference(_FIGURE.findall(source)):
        raise Unreadable(
            f"the figure {min(invented)} is not in the line or its clauses. Give none."
        )
    return words
