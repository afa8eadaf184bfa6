"""The bundle as the page sees it. Whatever is kept is dropped as soon as any branch moves."""

from functools import cached_property, lru_cache

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.proposals.proposal import Proposal
from sluice.report.today import Today
from sluice.review.pending import Waiting


class Moment:
    """The bundle while its branches stay where they are."""

    def __init__(self, reader: "Reader") -> None:
        self.reader = reader
        self.today = Today(reader.repo)
        self.subject = lru_cache(4)(self.today.subject)

    @cached_property
    def drafts(self) -> list[Waiting]:
        """Those of every open review, decided or not."""
        backlog = self.today.backlog
        return [*backlog.pending, *backlog.decided]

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
        self._at = lru_cache(1)(lambda branches: Moment(self))

    def now(self) -> Moment:
        return self._at(self.repo.text("for-each-ref", "--format=%(objectname) %(refname)"))
