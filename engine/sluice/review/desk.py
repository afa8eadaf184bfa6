"""The reviews that are open, and the drafts on them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

from okf_tools.errors import BadInput
from okf_tools.git import Difference, Edits, Move, Repo
from sluice.review.register import Register
from sluice_gate import layout
from sluice_gate.layout import OUTPUT, REVIEWS, WIKI
from sluice_gate.record import Record
from sluice_gate.signatures import unproven
from sluice_gate.step import Wiki, among_verdicts
from sluice_gate.verdict import Verdict
from sluice_gate.verdict_rules import read_change
from sluice_gate.violations import Violation


@dataclass(frozen=True)
class Review:
    """`review/r1`, or `review/r1+2` and so on for drafts that were deferred or reopened."""

    name: str
    tip: str
    """The local branch's, or a remote's where that is ahead."""
    local: str | None

    @property
    def branch(self) -> str:
        return layout.review_branch(self.name)

    @property
    def run(self) -> str:
        return self.name.partition("+")[0]

    def move_to(self, commit: str) -> Move:
        return Move(self.branch, commit, self.local)


@dataclass(frozen=True)
class Draft:
    """A verdict file that a review has and the record does not, decided or not."""

    review: Review
    change: Difference
    """From where the review left the wiki."""
    verdict: Verdict | None
    """None where the file cannot be read, and `problem` says why."""
    problem: Violation | None

    @property
    def path(self) -> str:
        return self.change.path

    @property
    def id(self) -> str:
        return layout.proposal_of(self.path)

    @property
    def blob(self) -> str:
        return self.change.new.id if self.change.new else ""

    @property
    def decided(self) -> bool:
        return self.verdict is not None and not self.verdict.pending

    @property
    def question(self) -> tuple[str, str, str]:
        """What every copy of one draft has in common."""
        verdict = self.readable()
        return verdict.proposal, verdict.run_commit, verdict.replaces

    def readable(self) -> Verdict:
        if self.verdict is None:
            raise BadInput(f"On {self.review.branch}, {self.problem}")
        return self.verdict


class Desk:
    """One reading of the branches. It writes nothing, and works in a fresh clone."""

    def __init__(self, repo: Repo, wiki: str | None = None, output: str | None = None) -> None:
        self.repo = repo
        self.tip = wiki or layout.newest_tip(repo, WIKI)
        self.output = output or layout.newest_tip(repo, OUTPUT)
        self.wiki = Wiki(repo)
        self.policy = self.wiki.policy(self.tip)
        self.record = Record(repo, [self.output, *layout.known_tips(repo, OUTPUT)])

    @cached_property
    def register(self) -> Register:
        return Register(self.repo, self.tip, self.output)

    def reviews(self, run: str = "", *, merged: bool = False) -> list[Review]:
        """Those of one run or of all, leaving out what the wiki has merged unless asked."""
        names = [run, f"{run}+*"] if run else ["*"]
        refs = [f"refs/{at}/{REVIEWS}{name}" for at in ("heads", "remotes/*") for name in names]
        unmerged = [] if merged else [f"--no-merged={self.tip}"]
        listing = self.repo.text(
            "for-each-ref", "--format=%(objectname) %(refname)", *refs, *unmerged
        )
        found: dict[str, Review] = {}
        for tip, ref in map(str.split, listing.splitlines()):
            name = ref.rpartition("/")[2]
            known = found.get(name)
            if ref.startswith("refs/heads/"):
                found[name] = Review(name, tip, tip)
            elif known is None:
                found[name] = Review(name, tip, self.repo.tip(layout.review_branch(name)))
            elif known.tip != tip and self.repo.is_ancestor(known.tip, tip):
                found[name] = Review(name, tip, known.local)
        return list(found.values())

    def changes(self, review: Review) -> list[Difference]:
        """What merging the review would bring to the wiki."""
        fork = self.repo.text("merge-base", self.tip, review.tip, ok=(0, 1))
        return self.repo.differences(fork, review.tip) if fork else []

    def drafts(self, review: Review) -> list[Draft]:
        changes = (change for change in self.changes(review) if among_verdicts(change.path))
        drafts = (_draft(self.repo, review, change) for change in changes)
        return [draft for draft in drafts if not self._settled(draft)]

    def has_news(self, review: Review) -> bool:
        """Whether the wiki has yet to take the review in, by a merge or by a squash."""
        changes = self.changes(review)
        if not changes:
            return not self.repo.is_ancestor(review.tip, self.tip)
        pages = (change for change in changes if not among_verdicts(change.path))
        return bool(self.drafts(review)) or any(
            self.repo.id_of(f"{self.tip}:{path}") != (new and new.id) for path, _, new in pages
        )

    def open_drafts(self, run: str = "") -> list[Draft]:
        """A verdict may reach a review after its draft was deferred. That copy waits no more."""
        drafts = [draft for review in self.reviews(run) for draft in self.drafts(review)]
        answered = {draft.question for draft in drafts if draft.decided}
        return [d for d in drafts if d.decided or not d.verdict or d.question not in answered]

    def overtaken_by(self, verdict: Verdict) -> Verdict | None:
        """The verdict that has come to stand on the measure since this one was drafted."""
        standing = self.register.standing.get(verdict.proposal)
        return standing.read(self.repo) if standing and standing.blob != verdict.replaces else None

    def lacks_proof(self, draft: Draft) -> bool:
        """Whether the policy asks for a signature that the verdict does not have."""
        history = [draft.review.tip], self.tip
        return self.policy.signed and bool(
            unproven(self.repo, draft.readable(), self.policy, *history)
        )

    def _settled(self, draft: Draft) -> bool:
        """A squash leaves a review unmerged, and a clone may keep an early copy of it."""
        if draft.verdict and draft.verdict.pending:
            later = self.overtaken_by(draft.verdict)
            return later is not None and later.run_commit == draft.verdict.run_commit
        if draft.change.old and not draft.change.new:
            return draft.change.old.id not in self._promoted
        return draft.blob in self._promoted

    @cached_property
    def _promoted(self) -> set[str]:
        return {filed.blob for filed in self.register.promoted}

    def further_review(self, run: str, drafts: Edits, message: str) -> Move:
        """A new review of `run`, forked from the wiki. No run id has a `+`, so no run takes it."""
        taken = {review.name for review in self.reviews(run, merged=True)}
        name = next(name for n in count(2) if (name := f"{run}+{n}") not in taken)
        commit = self.repo.commit(self.repo.write_tree(self.tip, drafts), [self.tip], message)
        return Move(layout.review_branch(name), commit, None)


def _draft(repo: Repo, review: Review, change: Difference) -> Draft:
    return Draft(review, change, *_read(repo, change))


@lru_cache(maxsize=4096)
def _read(repo: Repo, change: Difference) -> tuple[Verdict | None, Violation | None]:
    """A change is named by its blobs, so the answer never goes stale."""
    try:
        return None, next(read_change(repo, change))
    except StopIteration as read:
        return read.value, None


def untouched(drafts: list[Draft]) -> bool:
    """Whether there are drafts, and all are pending."""
    return bool(drafts) and all(draft.verdict and draft.verdict.pending for draft in drafts)


def one_id(typed: str, ids: Collection[str], missing: str) -> str:
    """The id that starts with what was typed. `missing` is the message if none does."""
    start = typed.strip().lower().removeprefix(layout.VERDICTS).removesuffix(".md")
    matches = sorted({each for each in ids if start and each.startswith(start)})
    if len(matches) > 1:
        raise BadInput(f"{typed} could be {' or '.join(matches[:5])}. Give more of the id.")
    if not matches:
        raise BadInput(missing)
    return matches[0]
