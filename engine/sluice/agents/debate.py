"""One approach, from its brief to its proposal: a group chat in each of a few attempts."""

from agent_framework import Message
from agent_framework_orchestrations import GroupChatBuilder

from sluice.agents import asking, browsing
from sluice.agents.checker import Ruling, rule, stated
from sluice.agents.choices import Choice, Choices
from sluice.agents.questions import Unreadable
from sluice.agents.recall import Recall
from sluice.agents.seat import Seat
from sluice.agents.session import Session
from sluice.agents.speaker import Speaker
from sluice.agents.transcript import Turn
from sluice.navigation.excerpts import clip
from sluice.proposals.proposal import Proposal
from sluice.runs.bench import NOT_RUN, Bench, Brief

_SPEAKERS = ("proposer", "checker")


class Debate:
    _choice: Choice
    _proposal: Proposal

    def __init__(self, session: Session, brief: Brief, bench: Bench) -> None:
        self._session = session
        self._approach = brief.approach
        self._bench = bench
        self._choices = Choices(brief, bench)
        recall = [Recall(brief, bench)]
        self._proposer = Seat(session, "proposer", brief.approach.id, recall)
        self._checker = Seat(session, "checker", brief.approach.id, recall)
        self._attempt = 0
        self._has_proposal = self._is_over = self._is_final = False

    async def settle(self) -> Proposal:
        """Only the latest objection goes into the next attempt."""
        objection: str | None = ""
        while objection is not None and self._attempt < self._session.caps.attempts:
            self._attempt += 1
            await self._chat(objection)
            objection = self._objection()
        return self._proposal.replace(attempts=self._attempt)

    async def _chat(self, objection: str) -> None:
        self._is_over = False
        chat = GroupChatBuilder(
            participants=[Speaker("proposer", self._propose), Speaker("checker", self._check)],
            selection_func=lambda state: _SPEAKERS[state.current_round % 2],
            termination_condition=lambda _: self._is_over,
            max_rounds=2 * self._session.caps.rounds,  # to the framework, each turn is a round
        ).build()
        await chat.run(Message("user", [objection]))

    def _objection(self) -> str | None:
        """Why to try again, if that could help."""
        proposal = self._proposal
        if is_reviewable(proposal) and self._session.setup.proposal_reviewer:
            self._proposal, comment = reviewed(self._session, proposal, self._bench)
            return comment or None
        if self._is_final or proposal.judged or is_grounded(proposal):
            return None
        if proposal.judgements.checker.result == "rejected":
            return None  # it has had its rounds
        self._choices.turn_down(self._choice)
        return proposal.reason if self._choices.any_left else None

    async def _propose(self, heard: str) -> str:
        choose = browsing.choose if self._session.setup.uses_tools("proposer") else asking.choose
        objection = f"The last proposal was turned down. {clip(heard, 400)}\n" if heard else ""
        try:
            choice = await choose(self._proposer, self._choices, objection)
        except Unreadable as error:
            return self._give_up(f"The model gave no usable choice: {error}")
        if not (choice.lead.lines or self._choices.is_stated):
            return self._give_up(choice.lead.doubt or "")
        self._choice, self._has_proposal = choice, True
        # Code goes first, since a checker's tokens cannot save what the numbers sink.
        self._proposal = self._bench.weigh(self._approach, choice.lead, choice.citation, NOT_RUN)
        self._is_over = bool(self._proposal.judged) or not is_grounded(self._proposal)
        return self._say(self._proposer, stated(self._proposal, self._bench.wiki.project.currency))

    async def _check(self, case: str) -> str:
        ruling, choice = await rule(self._checker, case), self._choice
        self._proposal = self._bench.weigh(
            self._approach, choice.lead, choice.citation, ruling.judgement
        )
        self._is_over = not self._can_meet(ruling)
        return self._say(self._checker, ruling.reason)

    def _can_meet(self, ruling: Ruling) -> bool:
        if ruling.kind in ("sound", "unreadable"):
            return False
        self._choices.turn_down(self._choice, only_clause=ruling.kind == "wrong clause")
        return self._choices.any_left

    def _give_up(self, why: str) -> str:
        """A proposal that was turned down stays, since its reason tells an expert more."""
        self._is_over = self._is_final = True
        if not self._has_proposal:
            nothing = self._bench.weigh(self._approach, self._choices.nothing(why))
            self._proposal = self._bench.settle(nothing.replace(doubt=why))
        return self._say(self._proposer, why)

    def _say(self, seat: Seat, said: str) -> str:
        self._session.transcript.entries.append(
            Turn(**seat.about, attempt=self._attempt, said=said)
        )
        return said


def is_grounded(proposal: Proposal) -> bool:
    """Whether it would be put before an expert, with figures or for a price."""
    return proposal.outcome == "validated" or proposal.needs == "price"


def is_reviewable(proposal: Proposal) -> bool:
    return proposal.outcome == "validated" and not proposal.judged


def reviewed(session: Session, proposal: Proposal, bench: Bench) -> tuple[Proposal, str]:
    """The proposal after the review at the terminal, and what the person wants revised."""
    reviewer, currency = session.setup.proposal_reviewer, bench.wiki.project.currency
    if not (reviewer and proposal.saving and is_reviewable(proposal)):
        return proposal, ""
    shown = f"{stated(proposal, currency)}\nNet saving: {proposal.saving.nominal:,} {currency}"
    review = session.review(reviewer, proposal.approach, shown)
    if review.approved:
        return proposal, ""
    reason = f"Not approved in the review at the terminal. {review.comment}".strip()
    return proposal.replace(outcome="rejected", reason=reason), review.comment
