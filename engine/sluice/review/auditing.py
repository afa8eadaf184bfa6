"""Replays a bundle's history through the gate, from the repository alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from okf_tools.errors import BadInput, Refused
from okf_tools.git import Repo
from sluice.review.merging import merged_tree
from sluice_gate.appending import Policies, judge_output
from sluice_gate.gate import judge_move
from sluice_gate.layout import OUTPUT, POLICY, REJECTIONS, VERDICTS, WIKI, known_tips, newest_tip
from sluice_gate.policy import Policy
from sluice_gate.signatures import unproven
from sluice_gate.step import Wiki
from sluice_gate.verdict import Verdict
from sluice_gate.violations import Violation


@dataclass
class Audit:
    root: str
    """The first commit of `wiki`. Everything is proved from its policy on."""
    wiki: str
    steps: int
    violations: list[Violation]
    verdicts: int = 0
    """All that were ever recorded, with those that were overruled."""
    rejections: int = 0
    """Those of `verdicts` that reject or revoke."""
    unproven: int = 0
    """Verdicts whose reviewer's name no signature proves."""
    by_personas: int = 0
    signed: bool = False
    """Whether the policy asks for signatures now."""
    recomputed: int = 0
    older_calculation: list[str] = field(default_factory=list)
    """Approvals that an earlier release worked out, which this one cannot repeat."""

    def count(self, verdict: Verdict, policy: Policy, proven: bool) -> None:
        self.verdicts += 1
        self.rejections += not verdict.approves
        self.unproven += not proven
        self.by_personas += policy.is_persona(verdict.reviewer)

    def summary(self, recomputed: bool) -> Iterator[str]:
        yield (
            f"Replayed `wiki` from {self.root[:10]} to {self.wiki[:10]}, and `output`. Steps: "
            f"{self.steps:,}. Verdicts: {self.verdicts:,} (rejections: {self.rejections:,}). "
            f"Violations: {len(self.violations):,}."
        )
        if self.by_personas:
            yield f"Verdicts by a persona, not a person: {self.by_personas:,}."
        if not self.signed:
            yield "Names are claimed, not proven: the policy does not ask for signatures."
        elif self.unproven:
            yield f"Names are proven by signatures, except on {self.unproven:,} of the verdicts."
        else:
            yield "Names are proven by signatures."
        if recomputed:
            yield f"Approvals whose figures were derived again: {self.recomputed:,}."
            yield from (f"Not derived again: {each}." for each in self.older_calculation)


def audit(repo: Repo, recompute: bool = False) -> Audit:
    if repo.shallow:
        raise Refused("A shallow clone cannot be audited. Fetch its history with `sluice sync`.")
    tip = newest_tip(repo, WIKI)
    line = [commit.id for commit in repo.first_parents(tip)]
    found = Audit(line[0], tip, len(line), judge_move(repo, None, tip))
    known = newest_tip(repo, OUTPUT), *known_tips(repo, OUTPUT)
    outputs = repo.text("merge-base", "--independent", *known).split()
    for output in outputs:
        found.violations += judge_output(repo, None, output, Policies(repo, tip))
    wiki, faulty = Wiki(repo), {(each.commit, each.path) for each in found.violations}
    for ruling, commit, verdict in _promoted(repo, line):
        with suppress(BadInput):
            policy = wiki.policy(ruling)
            found.count(verdict, policy, policy.signed and (commit, verdict.path) not in faulty)
        if recompute and verdict.approves:
            _recompute(repo, commit, verdict, found)
    with suppress(BadInput):
        found.signed = wiki.policy(tip).signed
        _count_rejections(repo, outputs, found)
    found.violations = list(dict.fromkeys(found.violations))
    return found


def _promoted(repo: Repo, line: list[str]) -> Iterator[tuple[str, str, Verdict]]:
    """Each readable verdict, after the commit whose policy it passed under and its own."""
    steps, ruling, written = list(pairwise(line)), line[0], []
    for (_, commit), changes in zip(steps, repo.changes(steps, VERDICTS, POLICY), strict=True):
        files = [(path, new.id) for path, _, new in changes if new and new.mode.startswith("100")]
        written += [(ruling, commit, path, blob) for path, blob in files if path != POLICY]
        if any(change.path == POLICY for change in changes):
            ruling = commit
    contents = repo.read_many(blob for *_, blob in written)
    for (ruling, commit, path, _), data in zip(written, contents, strict=True):
        with suppress(BadInput):  # the gate has reported it
            yield ruling, commit, Verdict.parse(path, data)


def _count_rejections(repo: Repo, outputs: list[str], found: Audit) -> None:
    """`output` does not say which policy a rejection came under, so its signature is checked."""
    policies = list(Policies(repo, found.wiki).since(found.root))
    files = {path: e.id for tip in outputs for path, e in repo.tree(tip, REJECTIONS).items()}
    for path, data in zip(files, repo.read_many(files.values()), strict=True):
        with suppress(BadInput):  # the gate has reported it
            verdict = Verdict.parse(path, data)
            listing = [each for each in policies if each.may_review(verdict.reviewer)] or policies
            signed = (p.signed and not unproven(repo, verdict, p, outputs, None) for p in listing)
            found.count(verdict, listing[0], any(signed))


def _recompute(repo: Repo, commit: str, verdict: Verdict, found: Audit) -> None:
    from sluice.runs.recompute import recompute

    again = recompute(repo, verdict.run_commit, verdict.run, verdict.proposal)
    if again.status == "same":
        found.recomputed += 1
    elif again.status == "older calculation":
        found.older_calculation.append(f"{verdict.path}: {again.detail}")
    else:
        problem = f"its figures cannot be derived again: {again.detail}."
        found.violations.append(Violation("not-reproducible", verdict.path, problem, commit))


def gate(repo: Repo, old: str, new: str, merge: bool = False) -> list[Violation]:
    """Judge one move of `wiki`, or with `merge` what merging `new` into `old` would make of it."""
    before, after = _commit(repo, old), _commit(repo, new)
    if merge and before and after:
        advice = "Merge `wiki` into the branch, and resolve the conflict there."
        tree = merged_tree(repo, before, after, lambda _, __, incoming: incoming, advice)
        judged = repo.commit(tree, [before, after], "Trial merge")
        return [each._replace(commit=after) for each in judge_move(repo, before, judged)]
    return judge_move(repo, before, after)


def _commit(repo: Repo, rev: str) -> str | None:
    """None for git's id of zeros, which stands for a branch that does not exist."""
    if set(rev) == {"0"}:
        return None
    if commit := repo.resolve(rev):
        return commit
    raise BadInput(f"{rev} is not a commit here, so the move cannot be judged. Fetch all history.")
