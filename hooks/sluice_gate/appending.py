"""The gate of `output`: it is only ever appended to, and each addition passes its path's rule."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from okf_tools.errors import BadInput
from okf_tools.git import Difference, Repo
from sluice_gate import layout
from sluice_gate.ledger import LEDGER, ledger_entry
from sluice_gate.policy import Policy
from sluice_gate.record import Record
from sluice_gate.signatures import unproven
from sluice_gate.soundness import unsound
from sluice_gate.step import Wiki
from sluice_gate.verdict import Verdict
from sluice_gate.violations import Violation


class Policies:
    """The policies that an addition may have been made under, since `output` does not say."""

    def __init__(self, repo: Repo, tip: str | None, published: str | None = None) -> None:
        """`published` is the tip of `wiki` before a push: what it had replaced counts no more."""
        self._wiki, self.tip, self._published = Wiki(repo), tip, published

    def since(self, commit: str) -> Iterator[Policy]:
        """The policy of the wiki's tip, then each that it has had since `commit`."""
        if self.tip is None:
            raise BadInput("there is no `wiki` to take the policy from. Push both branches.")
        yield self._wiki.policy(self.tip)
        repo = self._wiki.repo
        known = [repo.resolve(commit), self._published]
        for change in self._changes:
            if any(base and repo.is_ancestor(change, base) for base in known):
                return
            yield self._wiki.policy(f"{change}^")

    @cached_property
    def _changes(self) -> list[str]:
        query = ("--first-parent", "--min-parents=1", str(self.tip), "--", f":/{layout.POLICY}")
        return self._wiki.repo.text("rev-list", *query).split()


@dataclass(frozen=True)
class Addition:
    """A file that one commit adds to `output`."""

    record: Record
    policies: Policies
    commit: str
    path: str
    blob: str

    @property
    def data(self) -> bytes:
        return self.record.repo.read(self.blob) or b""

    def under_a_policy(
        self, since: str, check: Callable[[Policy], Iterator[Violation]]
    ) -> list[Violation]:
        """Nothing if `check` passes under a policy in force since that commit of the wiki."""
        tried = []
        for policy in self.policies.since(since):
            tried.append(list(check(policy)))
            if not tried[-1]:
                return []
        return tried[0]


def _rejection(added: Addition) -> Iterator[Violation]:
    verdict = Verdict.parse(added.path, added.data)
    if verdict.decision != "rejected":
        raise BadInput(f"only rejections belong here, and this is {verdict.decision}.")
    yield from _recorded(added, verdict, layout.rejection_path(verdict.proposal, added.blob))


def _concurrence(added: Addition) -> Iterator[Violation]:
    verdict = Verdict.parse(added.path, added.data)
    if verdict.pending:
        raise BadInput("only decided verdicts belong here, and this is pending.")
    yield from _recorded(added, verdict, layout.concurrence_path(verdict.proposal, added.blob))


def _recorded(added: Addition, verdict: Verdict, place: str) -> Iterator[Violation]:
    record = added.record
    if added.path != place:
        raise BadInput("its name does not fit its bytes. Record it with `sluice promote`.")
    reviews = record.repo.read_commit(added.commit).parents[1:] or [added.commit]

    def check(policy: Policy) -> Iterator[Violation]:
        yield from unsound(verdict, policy, record)
        if policy.signed and (problem := unproven(record.repo, verdict, policy, reviews, None)):
            yield Violation("unsigned-verdict", added.path, problem)

    yield from added.under_a_policy(record.run(verdict).wiki, check)


def _foreign(added: Addition) -> Iterator[Violation]:
    yield Violation("wrong-branch", added.path, "this file belongs in the wiki, not on `output`.")


RULES: dict[str, Callable[[Addition], Iterator[Violation]]] = {
    f"{layout.REJECTIONS}*": _rejection,
    f"{layout.CONCURRENCES}*": _concurrence,
    f"{LEDGER}*": ledger_entry,
    f"{layout.VERDICTS}*": _foreign,
    layout.POLICY: _foreign,
}
"""By pattern of the added path. A rule may raise BadInput for a file that it cannot accept."""


def judge_output(
    repo: Repo, old: str | None, new: str | None, policies: Policies
) -> list[Violation]:
    """Why `output` may not move from `old` to `new`. None is a branch that does not exist."""
    if old == new:
        return []
    if new is None:
        return [Violation("deleted-branch", "", "`output` is never deleted.")]
    record = Record(repo, [new])
    if old and old not in record.history:
        problem = "`output` is never rewritten. Join two clones with `sluice sync`."
        return [Violation("not-forward", "", problem, new)]
    known = Record(repo, [old]).history if old else {}
    commits = [commit for commit in reversed(record.history) if commit not in known]
    pairs = [(parent, commit) for commit in commits for parent in _parents(record, commit)]
    changes = dict(zip(pairs, repo.changes(pairs), strict=True))
    found = [
        violation._replace(commit=commit)
        for commit in commits
        for violation in _judge_commit(record, policies, commit, changes)
    ]
    if old and not found:
        # A join may displace a run that was never published, but no other.
        found = [
            v._replace(commit=new)
            for v in _disturbed(record, old, repo.differences(old, new), None)
        ]
    return found


def _parents(record: Record, commit: str) -> Sequence[str | None]:
    return record.history[commit] or [None]


def _judge_commit(
    record: Record,
    policies: Policies,
    commit: str,
    changes: dict[tuple[str | None, str], list[Difference]],
) -> Iterator[Violation]:
    first, *others = _parents(record, commit)
    added = {path: new.id for path, old, new in changes[first, commit] if new and not old}
    if first:
        yield from _disturbed(record, first, changes[first, commit], None)
    for other in filter(None, others):
        yield from _disturbed(record, other, changes[other, commit], commit)
        fresh = {change.path for change in changes[other, commit]}
        added = {path: blob for path, blob in added.items() if path in fresh}
    for path, blob in added.items():
        rules = (rule for pattern, rule in RULES.items() if fnmatchcase(path, pattern))
        try:
            for rule in rules:
                yield from rule(Addition(record, policies, commit, path, blob))
        except BadInput as error:
            yield Violation.of("bad-record", path, error)


def _disturbed(
    record: Record, parent: str, changes: list[Difference], join: str | None
) -> Iterator[Violation]:
    """What the parent held and did not keep as it was. A `join` may displace a whole run."""
    for change in changes:
        run = change.path.split("/")[1] if change.path.startswith(layout.RUNS) else ""
        touches = change.old or (run and record.has(parent, layout.RUNS + run))
        if not touches or (join and run and record.displaced(run, parent, join)):
            continue
        if change.old:
            problem = "`output` is only ever appended to, and this file was changed or removed."
            yield Violation("not-append-only", change.path, problem)
        else:
            yield Violation("changed-run", change.path, "a run is written once, in one commit.")
