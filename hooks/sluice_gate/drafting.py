"""The check of a commit on a review branch, so that an expert hears of a slip at once."""

from collections.abc import Iterable, Iterator

from okf_tools.errors import BadInput
from okf_tools.git import Difference, Repo
from sluice_gate.layout import WIKI, newest_tip
from sluice_gate.record import Record
from sluice_gate.soundness import unsound
from sluice_gate.step import Wiki, among_verdicts
from sluice_gate.verdict import Verdict
from sluice_gate.verdict_rules import read_change
from sluice_gate.violations import Violation


def judge_drafts(repo: Repo, changes: Iterable[Difference]) -> Iterator[Violation]:
    """Reviewers are those of the wiki as it is now, which is what `promote` will go by."""
    drafts = [change for change in changes if among_verdicts(change.path)]
    if not drafts:
        return
    policy, record = Wiki(repo).policy(newest_tip(repo, WIKI)), Record(repo)
    for change in drafts:
        if verdict := (yield from read_change(repo, change)):
            yield from unsound(verdict, policy, record)
            yield from _silenced(repo, change, verdict)


def _version(repo: Repo, path: str, blob: str | None) -> Verdict | None:
    try:
        return Verdict.parse(path, repo.read(blob) or b"") if blob else None
    except BadInput:
        return None


def _silenced(repo: Repo, change: Difference, verdict: Verdict) -> Iterator[Violation]:
    earlier = _version(repo, change.path, change.old.id if change.old else None)
    if (
        verdict.pending
        or not earlier
        or earlier.pending
        or earlier.reviewer == verdict.reviewer
        or verdict.keeps(earlier)
    ):
        return
    yield Violation(
        "lost-view",
        change.path,
        f"{earlier.reviewer} has already decided this. Keep their rationale in the file, or "
        f"give your view with `sluice decide {verdict.proposal}`, which keeps both.",
    )
