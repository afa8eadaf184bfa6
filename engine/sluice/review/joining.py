"""Joins what two clones did to one branch. The published side is always the first parent."""

from dataclasses import dataclass, field

from okf_tools.errors import Refused
from okf_tools.git import Repo
from sluice.review import views
from sluice.review.concurring import Concurrence
from sluice.review.desk import Desk
from sluice.review.merging import Conflict, merged_tree
from sluice_gate.layout import (
    OUTPUT,
    REJECTIONS,
    RUNS,
    VERDICTS,
    WIKI,
    displaced_run,
    proposal_of,
    verdict_path,
)
from sluice_gate.record import Record
from sluice_gate.signatures import writers
from sluice_gate.verdict import Verdict
from sluice_gate.verdict_rules import rejection_before


@dataclass
class Joiner:
    repo: Repo
    remote: str
    notes: list[str] = field(default_factory=list)
    """What the user should know of how it went."""
    disputes: dict[str, tuple[Verdict, Verdict]] = field(default_factory=dict)
    """By path: the published verdict, and a promoted one of this clone that says otherwise."""
    concurrences: list[Concurrence] = field(default_factory=list)
    """Verdicts of this clone that give way to a published one which says the same."""

    def output(self, ours: str | None, theirs: str | None) -> str | None:
        """The union of both. It is never rebased, since verdicts name its commits."""
        if not ours or not theirs:
            return ours or theirs
        if plain := self._without_a_merge(OUTPUT, ours, theirs):
            return plain
        repo, files = self.repo, dict[str, bytes | None]()
        changes = repo.differences(theirs, ours)
        runs = {path.split("/")[1] for path, _, new in changes if new and path.startswith(RUNS)}
        clashing = sorted(run for run in runs if repo.id_of(f"{theirs}:{RUNS}{run}"))
        for run in clashing:
            kept = displaced_run(run, repo.id_of(f"{ours}:{RUNS}{run}") or "")
            for path, entry in repo.tree(f"{ours}:{RUNS}{run}").items():
                files[f"{RUNS}{kept}/{path}"] = repo.read(entry.id)
            self.notes.append(f"{self.remote} has another run {run}. Yours is now {kept}.")
        for path, old, new in changes:
            if new and not path.startswith(tuple(f"{RUNS}{run}/" for run in clashing)):
                if old:
                    raise Refused(
                        f"{path} on `output` differs on {self.remote}. Run `sluice audit`."
                    )
                files[path] = repo.read(new.id)
        return repo.commit(
            repo.write_tree(theirs, files), [theirs, ours], "Join two clones' records"
        )

    def wiki(self, ours: str | None, theirs: str | None, output: str) -> str | None:
        """Each local step becomes one merge on the published line, and is judged as one step."""
        if not ours or not theirs:
            return ours or theirs
        if self._without_a_merge(WIKI, ours, theirs) == theirs:
            return theirs
        steps, record = self.repo.first_parents(ours, theirs), Record(self.repo, [output])
        if steps[0].parent == theirs:
            return ours
        try:
            tip = theirs
            for step in steps:
                tip = self._take_in(tip, step.id, record)
        except Conflict:
            # A later local commit may be the one that resolves it.
            return self._take_in(theirs, ours, record)
        return tip

    def note_overruled(self, wiki: str, published: str, output: str) -> None:
        """Dispute each published approval of a measure that this clone rejected meanwhile."""
        for path, _, new in self.repo.changes([(published, output)], REJECTIONS)[0]:
            place = verdict_path(proposal_of(path))
            if new and (data := self.repo.read(f"{wiki}:{place}")):
                self._dispute(place, data, self.repo.read(new.id) or b"")

    def review(self, branch: str, ours: str, theirs: str, desk: Desk) -> str:
        """Where two experts decided one draft differently, it is pending again with both views."""

        def settle(path: str, published: bytes | None, local: bytes | None) -> bytes | None:
            sides = [Verdict.parse(path, data) for data in (published, local) if data is not None]
            match [side for side in sides if not side.pending]:
                case [first, second] if not first.agrees_with(second):
                    self.notes.append(f"{disagreement(first, second)} Decide it on {branch}.")
                    return views.reopened(second, desk.register.to_replace(first.proposal), first)
                case [first, second] if first.reviewer == second.reviewer:
                    amended = self._written_at(path, ours) >= self._written_at(path, theirs)
                    return local if amended else published
                case [first, second]:
                    self.concurrences.append(Concurrence(first, second, ours))
                    return published
                case [first]:
                    return first.text.encode()
            return published

        if plain := self._without_a_merge(branch, ours, theirs):
            return plain
        if all(self.repo.is_ancestor(side, desk.tip) for side in (ours, theirs)):
            return desk.tip  # both clones promoted it, so the wiki is already their join
        # A rebase copies commits, and git then no longer sees which side has moved on.
        behind = self._outgrown(theirs, ours), self._outgrown(ours, theirs)
        published = self._caught_up(theirs, ours, behind[0] - behind[1])
        local = self._caught_up(ours, theirs, behind[1] - behind[0])
        tree = merged_tree(self.repo, published, local, settle, self._advice(branch))
        return self.repo.commit(tree, [theirs, ours], f"Join two clones' {branch}")

    def _outgrown(self, side: str, other: str) -> set[str]:
        """The verdict files that `other` once wrote as `side` has them, and has since changed."""
        repo, files = self.repo, self.repo.tree(side, VERDICTS)
        commits = repo.read_commits(repo.text("rev-list", other, f"^{side}", "--").split())
        steps = repo.changes([(commit.parent, commit.id) for commit in commits], VERDICTS)
        copied = {path for step in steps for path, _, new in step if new and new == files.get(path)}
        return copied & {change.path for change in repo.differences(side, other)}

    def _caught_up(self, side: str, other: str, paths: set[str]) -> str:
        """A commit on top of `side` that has those files as `other` does."""
        repo = self.repo
        edits = {path: repo.read(f"{other}:{path}") for path in paths}
        return repo.commit(repo.write_tree(side, edits), [side], "Caught up") if edits else side

    def _written_at(self, path: str, tip: str) -> int:
        return next((commit.time for commit in writers(self.repo, path, [tip], None)), 0)

    def _take_in(self, tip: str, step: str, record: Record) -> str:
        """Where the verdicts of the two sides clash, the published one stands."""

        def settle(path: str, published: bytes | None, local: bytes | None) -> bytes | None:
            if published and local:
                first, second = Verdict.parse(path, published), Verdict.parse(path, local)
                if first.agrees_with(second):
                    self.concurrences.append(Concurrence(first, second, step))
                else:
                    self.disputes[path] = first, second
            return published or local

        repo, message = self.repo, self.repo.read_commit(step).message
        tree = merged_tree(repo, tip, step, settle, self._advice(WIKI))
        withheld: dict[str, None] = {}
        for path, old, new in repo.differences(tip, tree):
            if new and not old and path.startswith(VERDICTS):
                verdict = Verdict.parse(path, repo.read(new.id) or b"")
                if blob := rejection_before(record, verdict, tip):
                    self._dispute(path, repo.read(blob) or b"", verdict.text.encode())
                    withheld[path] = None
        if withheld:
            tree = repo.write_tree(repo.commit(tree, [], message), withheld)
        return repo.commit(tree, [tip, step], message)

    def _dispute(self, path: str, published: bytes, local: bytes) -> None:
        first, second = Verdict.parse(path, published), Verdict.parse(path, local)
        if not first.agrees_with(second):
            self.disputes[path] = first, second

    def _without_a_merge(self, branch: str, ours: str, theirs: str) -> str | None:
        fork = self.repo.text("merge-base", ours, theirs, ok=(0, 1))
        if not fork:
            raise Refused(f"`{branch}` on {self.remote} belongs to another bundle. Check its URL.")
        return {ours: theirs, theirs: ours}.get(fork)

    def _advice(self, branch: str) -> str:
        return (
            f"Run `git switch {branch}` and `git merge {self.remote}/{branch}`, resolve the "
            "conflict, commit, and sync again."
        )


def disagreement(first: Verdict, second: Verdict) -> str:
    return f"{first.proposal} was {views.said(first)}, and {views.said(second)}."
