"""One first-parent step of `wiki`: what the gate's rules look at."""

from collections.abc import Iterator
from dataclasses import dataclass

from okf_tools.git import Commit, Difference, Repo
from sluice_gate import policy, schedule
from sluice_gate.layout import POLICY, SCHEDULE, VERDICTS
from sluice_gate.policy import Policy
from sluice_gate.record import Held, Record
from sluice_gate.schedule import Line


class Wiki:
    """The policy and the schedule of any commit, remembered so that a walk need not ask twice."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._policies: dict[str, Policy] = {}
        self._schedules: dict[str | None, dict[str, Line]] = {None: {}}

    def policy(self, commit: str) -> Policy:
        if commit not in self._policies:
            self._policies[commit] = policy.parse(self.repo.read(f"{commit}:{POLICY}"))
        return self._policies[commit]

    def changed_lines(self, commit: str, held: Held) -> list[str]:
        """The proposal's lines that the schedule no longer has as they stood."""
        blob = self.repo.id_of(f"{commit}:{SCHEDULE}")
        if blob and blob not in self._schedules:
            self._schedules = {None: {}, blob: schedule.parse(self.repo.read(blob) or b"")}
        return [line.line for line in held.lines if self._schedules[blob].get(line.line) != line]


@dataclass(frozen=True)
class Step:
    wiki: Wiki
    record: Record
    commit: Commit
    changes: list[Difference]
    policy: Policy
    """The parent's. A root commit has only its own."""
    proves: bool
    """Whether to ask for signatures. Git signs a commit only after pre-commit has passed it."""

    @property
    def repo(self) -> Repo:
        return self.wiki.repo

    @property
    def parent(self) -> str | None:
        return self.commit.parent

    def verdicts(self) -> Iterator[Difference]:
        return (change for change in self.changes if among_verdicts(change.path))


def among_verdicts(path: str) -> bool:
    # On a disk that ignores case, Verdicts/ is the same folder.
    return f"{path}/".casefold().startswith(VERDICTS)
