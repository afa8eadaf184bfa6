"""One request, as a page or an action sees it."""

from dataclasses import dataclass

from sluice.proposals.proposal import Proposal
from sluice.report.subject import Subject
from sluice.web.form import Form
from sluice.web.reading import Moment


@dataclass(frozen=True)
class Visit:
    now: Moment
    root: str
    """The start of every path: the token."""
    run: str
    name: str
    """What the path names within the run, such as a proposal."""
    form: Form

    @property
    def subject(self) -> Subject:
        return self.now.subject(self.run)

    @property
    def proposal(self) -> Proposal:
        return self.now.proposal(self.run, self.name)

    def home(self, run: str = "") -> str:
        return f"{self.root}/runs/{run or self.run}"
