"""One project's part in a pass: what a worker is given, and what it hands back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.agents.launching import launch
from sluice.agents.setup import Setup
from sluice.proposals.measure import Kind
from sluice.report.subject import KINDS
from sluice.runs.artefacts import Stop
from sluice.runs.recording import require_run_id
from sluice.runs.run import Options
from sluice.service.notices import notify
from sluice.validator.totals import Package


@dataclass(frozen=True)
class Sum:
    """One kind of saving in one package."""

    proposals: int
    nominal: Decimal
    mean: Decimal
    p10: Decimal
    p90: Decimal
    assumed: Decimal


@dataclass(frozen=True)
class Result:
    """The little that a pass keeps of a run, so that its memory does not grow with them."""

    run: str
    branch: str | None
    tokens: int
    stop: Stop
    savings: Mapping[Kind, Sum] = field(repr=False)
    lacks: tuple[str, ...]
    warning: str | None = None

    @staticmethod
    def sums(package: Package) -> dict[Kind, Sum]:
        totals = {kind: getattr(package, kind) for kind in KINDS}
        return {
            kind: Sum(len(t.proposals), t.nominal, t.mean, t.p10, t.p90, t.assumed)
            for kind, t in totals.items()
        }


@dataclass(frozen=True)
class Job:
    """What is asked of every project."""

    options: Options
    setup: Setup | None = None
    notify: str | None = None

    def check(self) -> None:
        """Refuse once what every project would refuse."""
        if self.options.inbox or (self.setup and self.setup.resume):
            raise BadInput("--inbox and --resume belong to one bundle. Give them to `sluice run`.")
        if self.options.run_id is not None:
            require_run_id(self.options.run_id)
        if self.setup:
            self.setup.check()

    def do(self, repo: Repo, publish: Callable[[str | None], None] | None = None) -> Result:
        """`publish` takes the review's branch. No reviewer is told of it before that is done."""
        recorded = launch(repo, self.options, self.setup)
        if publish:
            publish(recorded.branch)
        run = recorded.run
        warning = notify(repo, recorded, self.notify) if self.notify else None
        savings = Result.sums(run.package)
        return Result(
            run.id,
            recorded.branch,
            run.record.tokens,
            run.coverage.stop,
            savings,
            run.record.lacks,
            warning,
        )
