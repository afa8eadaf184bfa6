"""The bundle as the page sees it. Whatever is kept is dropped as soon as any branch moves."""

from dataclasses import replace
from functools import lru_cache

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.proposals.proposal import Proposal
from sluice.report.today import Today
from sluice.review.deciding import Written
from sluice.review.pending import Waiting
from sluice_gate.layout import WIKI, branch_tip


class Moment:
    """The bundle while its refs stay where they are."""

    def __init__(self, reader: Reader, refs: dict[str, str], today: Today) -> None:
        self.reader = reader
        self.refs = refs
        self.today = today
        self.drafts = today.drafts
        self.unpromoted = [draft for draft in self.drafts if draft.decision != "pending"]
        self.subject = lru_cache(4)(today.subject)

    def draft(self, run: str, proposal: str) -> Waiting | None:
        return next((d for d in self.drafts if (d.run, d.id) == (run, proposal)), None)

    def proposal(self, run: str, proposal: str) -> Proposal:
        if found := self.subject(run).run.proposals.get(proposal):
            return found
        raise BadInput(f"Run {run} has no proposal {proposal}.")


class Reader:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.identity = repo.identity().lower()
        self.wiki = lru_cache(2)(lambda commit: Wiki(repo, commit))
        self._latest: Moment | None = None

    def now(self) -> Moment:
        listing = self.repo.text("for-each-ref", "--format=%(refname) %(objectname)")
        refs, moment = dict(line.split(" ") for line in listing.split("\n") if line), self._latest
        if moment is None or moment.refs != refs:
            moment = self._latest = Moment(self, refs, Today(self.repo))
        return moment

    def decided(self, before: Moment, draft: Waiting, written: Written) -> None:
        if not draft.note:
            judged = replace(draft, blob=written.blob, decision=written.decision)
            drafts = [judged if each is draft else each for each in before.drafts]
            self._carry(before, written.branch, written.commit, drafts)

    def took_feedback(self, before: Moment) -> None:
        self._carry(before, WIKI, branch_tip(self.repo, WIKI), before.drafts)

    def _carry(self, before: Moment, branch: str, commit: str, drafts: list[Waiting]) -> None:
        """Spares the next page a reading of every draft, where this commit is all that is new."""
        ref = f"refs/heads/{branch}"
        if self.repo.read_commit(commit).parents == (before.refs.get(ref),):
            self._latest = Moment(self, {**before.refs, ref: commit}, Today(self.repo, drafts))
