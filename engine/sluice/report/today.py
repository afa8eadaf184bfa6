"""The bundle as it stands, from which the report of any run is brought up to date."""

from functools import lru_cache

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.report.standing import verdicts_since
from sluice.report.subject import Since, Subject
from sluice.review.desk import Desk
from sluice.review.pending import Waiting, pending
from sluice.runs import store
from sluice_gate.layout import SCHEDULE

# By a commit of `output`, so what is kept never goes stale.
_load = lru_cache(4)(store.load)


class Today:
    def __init__(self, repo: Repo, drafts: list[Waiting] | None = None) -> None:
        """`drafts` are those of every open review, if the caller has them already."""
        self.repo = repo
        self.desk = Desk(repo)
        self.runs = store.run_ids(repo, self.desk.output)
        if not self.runs:
            raise BadInput("This bundle has no run yet. Make one with `sluice run`.")
        if drafts is None:
            backlog = pending(repo)
            drafts = [*backlog.pending, *backlog.decided]
        self.drafts = drafts

    def subject(self, run_id: str | None = None) -> Subject:
        """Of the latest run, unless one is named."""
        desk, latest = self.desk, self.runs[-1]
        run = _load(self.repo, run_id or latest, desk.output)
        decided = (draft for draft in self.drafts if draft.decision != "pending")
        verdicts = verdicts_since(desk, decided, run)
        schedules = {self.repo.id_of(f"{at}:{SCHEDULE}") for at in (desk.tip, run.record.wiki)}
        return Subject(
            self.repo, run, Since(verdicts, latest, len(schedules) > 1, desk.policy.signed)
        )
