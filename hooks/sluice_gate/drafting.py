"""The check of a commit on a review branch, so that an expert hears of a slip at once."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from okf_tools.errors import BadInput
from okf_tools.git import Difference, Repo
from sluice_gate.layout import VERDICTS, WIKI, newest_tip
from sluice_gate.record import Record
from sluice_gate.soundness import unsound
from sluice_gate.step import Wiki, among_verdicts
from sluice_gate.verdict import Verdict
from sluice_gate.verdict_rules import read_change
from sluice_gate.violations import Violation

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def judge_drafts(repo: Repo, tip: str, changes: Iterable[Difference]) -> Iterator[Violation]:
    """Reviewers are those of the wiki as it is now, which is what `promote` will go by."""
    drafts = [change for change in changes if among_verdicts(change.path)]
    if not drafts:
        return
    wiki = newest_tip(repo, WIKI)
    policy, record, opening = Wiki(repo).policy(wiki), Record(repo), Opening(repo, tip, wiki)
    for change in drafts:
        verdict = yield from read_change(repo, change)
        if verdict and verdict.pending:
            yield from opening.retouched(verdict)
        elif verdict:
            yield from list(unsound(verdict, policy, record)) or opening.retouched(verdict)
            yield from _silenced(repo, change, verdict)


class Opening:
    """The drafts as the review with that tip first had them."""

    def __init__(self, repo: Repo, tip: str, wiki: str) -> None:
        steps = [(commit.parent, commit.id) for commit in repo.first_parents(tip, wiki)]
        written = (each for step in reversed(repo.changes(steps, VERDICTS)) for each in step)
        self._repo, self._blobs = repo, {path: new.id for path, _, new in written if new}

    def retouched(self, verdict: Verdict) -> Iterator[Violation]:
        """Changing `12%` to `5%` on the page would look like an adjustment, and adjust nothing."""
        draft = _version(self._repo, verdict.path, self._blobs.get(verdict.path))
        if not draft or draft.run_commit != verdict.run_commit:
            return
        lost = _numbers(draft.shown) - _numbers(verdict.shown)
        edited = (line for line in draft.shown.splitlines() if line not in verdict.shown)
        if line := next((line for line in edited if _numbers(line) & lost), None):
            yield Violation(
                "wrong-figures",
                verdict.path,
                f"a figure of the proposal was changed. Restore “{line}”. To approve another "
                "saving, use approved_with_adjustment.",
            )


def _numbers(text: str) -> Counter[str]:
    # A Markdown formatter may add or drop escapes.
    return Counter(_NUMBER.findall(text.replace("\\", "")))


def _version(repo: Repo, path: str, blob: str | None) -> Verdict | None:
    try:
        return Verdict.parse(path, repo.read(blob) or b"") if blob else None
    except BadInput:
        return None


def _silenced(repo: Repo, change: Difference, verdict: Verdict) -> Iterator[Violation]:
    earlier = _version(repo, change.path, change.old.id if change.old else None)
    if (
        not earlier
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
