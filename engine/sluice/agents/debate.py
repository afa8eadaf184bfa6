"""One approach, from its brief to its proposal: a group chat in each of a few attempts."""

from agent_framework import Message
from agent_framework_orchestrations import GroupChatBuilder

from sluice.agents import asking, browsing
from sluice.agents.checker import rule, stated
from sluice.agents.choices import Choice, Choices
from sluice.agents.questions import Unreadable
from sluice.agents.recall import Recall
from sluice.agents.seat import Seat
from sluice.agents.session import Session
from sluice.agents.speaker import Speaker
from sluice.agents.transcript import Turn
from sluice.navigation.excerpts import clip
from sluice.proposals.proposal import Judgement, Proposal
from sluice.runs.bench import NOT_RUN, Bench, Brief

_SPEAKERS = ("proposer", "checker")


class Debate:
    _choice: Choice

    def __init__(self, session: Session, brief: Brief, bench: Bench) -> None:
        self._session = session
        self._approach = brief.approach
        self._bench = bench
        self._choices = Choices(brief, bench, session.setup.uses_tools("proposer"))
        recall = [Recall(brief, bench)]
        self._proposer = Seat(session, "proposer", brief.approach.id, recall)
        self._checker = Seat(session, "checker", brief.approach.id, recall)
        self._attempt = 0
        self._proposal: Proposal | None = None
        self._is_over = False
        self._objection = ""
        """Why the attempt failed, if another could do better. Only the latest is passed on."""

    async def settle(self) -> Proposal:
        while self._attempt < self._session.caps.attempts:
            self._attempt += 1
            await self._chat()
            assert self._proposal
            self._proposal, comment = reviewed(self._session, self._proposal, self._bench)
            self._objection = comment or self._objection
            if not self._objection:
                break
        assert self._proposal
        return self._proposal.replace(attempts=self._attempt)

    async def _chat(self) -> None:
        objection, self._objection, self._is_over = self._objection, "", False
        chat = GroupChatBuilder(
            participants=[Speaker("proposer", self._propose), Speaker("checker", self._check)],
            selection_func=lambda state: _SPEAKERS[state.current_round % 2],
            termination_condition=lambda _: self._is_over,
            max_rounds=2 * self._session.caps.rounds,  # to the framework, each turn is a round
        ).build()
        await chat.run(Message("user", [objection]))

    async def _propose(self, heard: str) -> str:
        choose = browsing.choose if self._session.setup.uses_tools("proposer") else asking.choose
        objection = f"The last proposal was turned down. {clip(heard, 400)}\n" if heard else ""
        try:
            self._choice = choice = await choose(self._proposer, self._choices, objection)
        except Unreadable as error:
            return self._come_to_nothing(f"The model gave no usable choice: {error}")
        if not (choice.lead.lines or self._choices.is_stated):
            if choice.unconfirmed:
                self._turn_down("Its lines are not what the approach is about.")
            return self._come_to_nothing(choice.lead.doubt or "")
        # Code goes first, since a checker's tokens cannot save what the numbers sink.
        self._proposal = proposal = self._weigh(NOT_RUN)
        self._is_over = bool(proposal.judged) or not is_grounded(proposal)
        if self._is_over and not proposal.judged:
            self._turn_down(proposal.reason or "")
        return self._say(self._proposer, stated(proposal, self._bench.wiki.project.currency))

    async def _check(self, case: str) -> str:
        ruling = await rule(self._checker, case)
        self._proposal = self._weigh(ruling.judgement)
        if not (is_final := ruling.kind in ("sound", "unreadable")):
            self._choices.turn_down(self._choice, only_clause=ruling.kind == "wrong clause")
        self._is_over = is_final or not self._choices.any_left
        return self._say(self._checker, ruling.reason)

    def _weigh(self, checker: Judgement) -> Proposal:
        return self._bench.weigh(self._approach, self._choice.lead, self._choice.citation, checker)

    def _turn_down(self, reason: str) -> None:
        self._choices.turn_down(self._choice)
        self._objection = reason if self._choices.any_left else ""

    def _come_to_nothing(self, why: str) -> str:
        """A proposal that was turned down earlier stays, since its reason tells an expert more."""
        self._is_over = True
        if self._proposal is None:
            nothing = self._bench.weigh(self._approach, self._choices.nothing(why))
            self._proposal = self._bench.settle(nothing.replace(doubt=why))
        return self._say(self._proposer, why)

    def _say(self, seat: Seat, said: str) -> str:
        turn = Turn(**seat.about, attempt=self._attempt, said=said)
        self._session.transcript.entries.append(turn)
        return said


def is_grounded(proposal: Proposal) -> bool:
    """Whether it would be put before an expert, with figures or for a price."""
    return proposal.outcome == "validated" or proposal.needs == "price"


def reviewed(session: Session, proposal: Proposal, bench: Bench) -> tuple[Proposal, str]:
    """The proposal after the review at the terminal, and what the person wants revised."""
    reviewer, currency = session.setup.proposal_reviewer, bench.wiki.project.currency
    if proposal.judged or not (reviewer and proposal.saving and proposal.outcome == "validated"):
        return proposal, ""
    shown = f"{stated(proposal, currency)}\nNet saving: {proposal.saving.nominal:,} {currency}"
    review = session.review(reviewer, proposal.approach, shown)
    if review.approved:
        return proposal, ""
    reason = f"Not approved in the review at the terminal. {review.comment}".strip()
    return proposal.replace(outcome="rejected", reason=reason), review.comment
