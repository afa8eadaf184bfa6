"""The rules for a verdict that a step brings into the wiki."""

from collections.abc import Callable, Generator, Iterator

from okf_tools.git import Difference, Repo
from sluice_gate.layout import verdict_path
from sluice_gate.record import Record
from sluice_gate.signatures import unproven, writers
from sluice_gate.soundness import unsound
from sluice_gate.step import Step
from sluice_gate.verdict import Verdict
from sluice_gate.violations import Violation, attempt


def _belongs(step: Step, change: Difference, verdict: Verdict) -> str | None:
    if verdict.approves or (verdict.decision == "revoked" and change.old):
        return None
    return (
        f"the wiki takes only approvals and their revocations, and this is {verdict.decision}. "
        f"Bring a review in with `sluice promote {verdict.run}`, never by rebase or fast-forward."
    )


def _replaces(step: Step, change: Difference, verdict: Verdict) -> str | None:
    if change.old and change.new and change.old.id == change.new.id:
        return "only its file mode differs. Restore that, or set `git config core.fileMode false`."
    if change.old:
        named = verdict.replaces == change.old.id
    else:
        known = verdict.replaces in ("", *step.record.rejections(verdict.proposal))
        named = known and not (step.parent and rejection_before(step.record, verdict, step.parent))
    if named:
        return None
    return (
        "`replaces` does not name the verdict that stands. "
        f"Run `sluice reopen {verdict.proposal}` for a draft that does."
    )


def rejection_before(record: Record, verdict: Verdict, wiki: str) -> str | None:
    """A recorded rejection that the verdict passes over, and that commit of the wiki had seen.

    `output` alone cannot say which came first, and `audit` must not blame an approval for a
    rejection that another clone recorded afterwards.
    """
    repo, recorded = record.repo, record.rejections(verdict.proposal)
    earlier = writers(repo, verdict.path, [wiki], None) if recorded else ()
    blobs = (repo.id_of(f"{commit.id}:{verdict.path}") for commit in earlier)
    for blob in (blob for blob in blobs if blob and blob in recorded):
        if verdict.replaces in ("", Verdict.parse(verdict.path, repo.read(blob) or b"").replaces):
            return blob
    return None


def _unmixed(step: Step, change: Difference, verdict: Verdict) -> str | None:
    merged = [step.repo.id_of(f"{side}:{change.path}") for side in step.commit.parents[1:]]
    if not merged or (change.new and change.new.id in merged):
        return None
    return (
        "the merge made bytes that no reviewer wrote. "
        f"Run `sluice reopen {verdict.proposal}` and decide again."
    )


def _current(step: Step, change: Difference, verdict: Verdict) -> str | None:
    if not verdict.approves:
        return None
    lines = step.wiki.changed_lines(step.commit.id, step.record.proposal(verdict))
    if not lines:
        return None
    return (
        f"line {', '.join(lines)} of the schedule has changed since run {verdict.run}. Withdraw "
        f"the approval with `sluice reopen {verdict.proposal}`, and run again for new figures."
    )


def _stamp(step: Step, change: Difference, verdict: Verdict) -> str | None:
    actor = step.policy.actor(verdict.reviewer)
    if verdict.meta.get("verified") is None or verdict.is_stamped(actor):
        return None
    return f"`verified` may name only {actor}. Delete that line; `sluice promote` writes it."


def _signed(step: Step, change: Difference, verdict: Verdict) -> str | None:
    if not (step.policy.signed and step.proves):
        return None
    return unproven(step.repo, verdict, step.policy, [step.commit.id], step.parent)


_RULES: dict[str, Callable[[Step, Difference, Verdict], str | None]] = {
    "stale-verdict": _replaces,
    "merged-verdict": _unmixed,
    "changed-lines": _current,
    "bad-stamp": _stamp,
    "unsigned-verdict": _signed,
}


def verdicts(step: Step) -> Iterator[Violation]:
    for change in step.verdicts():
        verdict = yield from read_change(step.repo, change)
        if not verdict:
            continue
        if problem := _belongs(step, change, verdict):
            yield Violation("not-an-approval", change.path, problem)
        elif problems := list(unsound(verdict, step.policy, step.record)):
            yield from problems
        else:
            for rule, check in _RULES.items():
                if problem := check(step, change, verdict):
                    yield Violation(rule, change.path, problem)


def read_change(repo: Repo, change: Difference) -> Generator[Violation, None, Verdict | None]:
    """The verdict that a change under verdicts/ leaves there, for use with `yield from`."""
    path, new = change.path, change.new
    if new is None:
        advice = "To change a verdict use `sluice reopen`; to put a draft off, `promote --defer`."
        yield Violation("deleted-verdict", path, f"a verdict is never deleted. {advice}")
    elif not (new.mode.startswith("100") and path.endswith(".md")):
        problem = "only verdicts belong here, as plain files. Take it out with `git rm --cached`."
        yield Violation("not-a-verdict", path, problem)
    else:
        data = repo.read(new.id) or b""
        verdict = yield from attempt("bad-verdict", path, lambda: Verdict.parse(path, data))
        if verdict is None or path == verdict_path(verdict.proposal):
            return verdict
        place = verdict_path(verdict.proposal)
        yield Violation("misplaced-verdict", path, f"this verdict belongs at {place}.")
    return None
