"""A run's proposals in the order that experts take them up."""

from collections import defaultdict
from dataclasses import dataclass

from sluice.proposals.proposal import Proposal
from sluice.review.pending import Waiting
from sluice.web.reading import Moment


@dataclass(frozen=True)
class Entry:
    proposal: Proposal
    draft: Waiting | None

    @property
    def pending(self) -> bool:
        return self.draft is not None and self.draft.decision == "pending"

    @property
    def whose(self) -> list[str]:
        """The queues that it is in. One that no reviewer is routed all of is in several."""
        if not self.draft or self.draft.routing == "anyone":
            return ["any reviewer"]
        return list(self.draft.reviewers) or ["any reviewer, since no route covers its codes"]


class Queue:
    def __init__(self, now: Moment, run: str) -> None:
        subject = now.subject(run)
        drafts = {draft.id: draft for draft in reversed(now.drafts) if draft.run == run}
        validated = [p for proposals in subject.ranked.values() for p in proposals]
        self.entries = [Entry(p, drafts.get(p.id)) for p in validated]
        self.pending = [entry for entry in self.entries if entry.pending]
        self.decided = [entry for entry in self.entries if entry.draft and not entry.pending]
        closed = [entry for entry in self.entries if not entry.draft]
        self.settled = [e for e in closed if subject.standing(e.proposal).state != "waiting"]
        self.overtaken = [e for e in closed if subject.standing(e.proposal).state == "waiting"]
        self.refused = [p for p in subject.run.proposals.values() if p.outcome != "validated"]

    @property
    def by_reviewer(self) -> dict[str, list[Entry]]:
        queues = defaultdict(list)
        for entry in self.pending:
            for reviewer in entry.whose:
                queues[reviewer].append(entry)
        return dict(sorted(queues.items()))

    @property
    def reviews(self) -> list[str]:
        """Those with verdicts to promote. Deferring or reopening gives a run several."""
        return sorted({entry.draft.review for entry in self.decided if entry.draft})

    def beside(self, proposal: str) -> tuple[str | None, str | None]:
        """The ids before and after it."""
        ids = [None, *(e.proposal.id for e in self.entries), *(p.id for p in self.refused), None]
        at = ids.index(proposal)
        return ids[at - 1], ids[at + 1]

    def next_for(self, reviewer: str, after: str) -> str | None:
        """The next pending draft that is not plainly someone else's, going round to the first."""
        at = next((at for at, e in enumerate(self.entries) if e.proposal.id == after), -1)
        for entry in (*self.entries[at + 1 :], *self.entries[: max(at, 0)]):
            routed = entry.draft.reviewers if entry.draft else ()
            if entry.pending and (not routed or reviewer in map(str.lower, routed)):
                return entry.proposal.id
        return None
