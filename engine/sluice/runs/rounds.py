"""Measures a series of runs: did each round of review change the report, and has it settled?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.review.standing import rulings
from sluice.runs import store
from sluice.runs.artefacts import Run
from sluice.runs.compare import Comparison, between
from sluice_gate.gate import judge_move
from sluice_gate.layout import OUTPUT, WIKI, branch_tip, run_path

ROUNDS = 3
SETTLED = 0.8


@dataclass(frozen=True)
class Round:
    comparison: Comparison
    verdicts: int
    by_personas: int
    feedback: list[str]
    faults: list[str]
    """Why the commits do not bear this round out."""

    @property
    def changes(self) -> int:
        found = self.comparison
        return len(found.added) + len(found.removed) + len(found.changed)

    @property
    def kept(self) -> float:
        """The validated proposals left alone, as a share of those and all that changed."""
        kept = len(self.comparison.kept)
        return kept / (kept + self.changes) if self.changes else 1

    @property
    def corrected(self) -> bool:
        return bool(self.changes and (self.verdicts or self.feedback) and not self.faults)

    def as_json(self) -> dict[str, object]:
        found = self.comparison
        return {
            "from": found.old.id,
            "to": found.new.id,
            "verdicts": self.verdicts,
            "by_personas": self.by_personas,
            "feedback": self.feedback,
            **{name: len(getattr(found, name)) for name in ("added", "removed", "changed")},
            "kept": round(self.kept, 3),
            "package": found.package,
            "faults": self.faults,
        }


def measure(repo: Repo, run_ids: Sequence[str]) -> list[Round]:
    """With no ids, every run in order."""
    runs = [store.load(repo, run) for run in run_ids or store.run_ids(repo)]
    if len(runs) < 2:
        raise BadInput("A round lies between two runs. Review the first, then run again.")
    return [_round(repo, old, new) for old, new in pairwise(runs)]


def settled(rounds: Sequence[Round]) -> bool:
    """Experts changed the report in each of three rounds, and the last left most of it alone."""
    enough = len(rounds) >= ROUNDS and all(each.corrected for each in rounds)
    return enough and rounds[-1].kept >= SETTLED


def _round(repo: Repo, old: Run, new: Run) -> Round:
    before, after = (rulings(repo, r.record.wiki, r.record.output).history for r in (old, new))
    changed = repo.differences(old.record.wiki, new.record.wiki)
    feedback = [
        path
        for path, _, _ in changed
        if path.startswith(("feedback/", "methods/")) and not path.endswith("/index.md")
    ]
    given = [ruling for ruling in after if ruling not in before]
    faults = list(_faults(repo, old, new))
    return Round(
        between(repo, old, new),
        len(given),
        sum(not ruling.human for ruling in given),
        feedback,
        faults,
    )


def _faults(repo: Repo, old: Run, new: Run) -> Iterator[str]:
    output = branch_tip(repo, OUTPUT)
    if repo.read(f"{new.record.output}:{run_path(old.id)}") is None:
        yield f"{new.id} did not come after {old.id}"
    if not repo.is_ancestor(new.record.wiki, branch_tip(repo, WIKI)):
        yield f"{new.id} read a commit that is not in the history of {WIKI}"
    for run in (old, new):
        if repo.text("log", "--diff-filter=MD", "--format=%H", output, "--", run_path(run.id, "")):
            yield f"{run.id} was edited after it was recorded"
    yield from map(str, judge_move(repo, old.record.wiki, new.record.wiki))
