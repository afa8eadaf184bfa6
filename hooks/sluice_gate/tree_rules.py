"""The rules for the rest of a step: strays, the policy and OKF errors."""

import json
import re
from collections.abc import Iterator

from okf_tools import frontmatter
from okf_tools.check import new_errors
from okf_tools.git import Commit
from sluice_gate.layout import POLICY, REJECTIONS, RUNS, VERDICTS
from sluice_gate.signatures import signed_by, writers
from sluice_gate.step import Step, among_verdicts
from sluice_gate.violations import Violation, attempt

_CLAIMS_A_VERDICT = re.compile(r"""^["']?type["']?[ \t]*:[ \t"']*verdict\b""", re.I | re.M)
_OPENS_AN_OBJECT = re.compile(rb"(\xef\xbb\xbf)?\s*\{")
# The opening of a run's report, whole or split by `import docs`, and of a draft's page.
_WRITTEN_BY_A_RUN = re.compile(
    rb"^Cost report, run \S+\. .+\s+(#+ 1\\?\. |\Z)"
    rb"|^# Proposal: .+\s+.+ Proposed by .+ in run \S+\s+## ",
    re.MULTILINE,
)
_ARTEFACT_KEYS = (
    {"format", "digest", "outcome"},
    {"format", "run", "wiki", "output"},
    {"format", "design", "price"},
    {"format", "rows", "stop"},
)


def strays(step: Step) -> Iterator[Violation]:
    """Elsewhere in the tree, a verdict or an artefact would look as if it had passed the gate."""
    for path, _, new in step.changes:
        if new is None or among_verdicts(path):
            continue
        data = step.repo.read(new.id) or b""
        if _is_verdict(data):
            problem = "a verdict enters the wiki only through `sluice promote`. Remove it here."
            yield Violation("misplaced-verdict", path, problem)
        elif path.lower().startswith((RUNS, REJECTIONS)) or _is_artefact(data):
            problem = (
                f"a run's files and reports, {RUNS} and {REJECTIONS} belong on `output`. Leave it "
                "out, with `git rm --cached` if it is staged, and keep any copy outside the bundle."
            )
            yield Violation("stray-artefact", path, problem)


def _is_verdict(data: bytes) -> bool:
    if b"---" not in data[:6]:
        return False
    text = data.decode(errors="replace")
    try:
        meta = frontmatter.parse(text).meta or {}
    except frontmatter.FrontmatterError:
        return bool(_CLAIMS_A_VERDICT.search(text))
    return any(
        f"{key} {value}".lower().split() == ["type", "verdict"] for key, value in meta.items()
    )


def _is_artefact(data: bytes) -> bool:
    if _WRITTEN_BY_A_RUN.search(data, 0, 8192):
        return True
    try:
        found = json.loads(data) if _OPENS_AN_OBJECT.match(data) else {}
    except ValueError, RecursionError:
        return False
    return any(keys <= found.keys() for keys in _ARTEFACT_KEYS)


def policy_change(step: Step) -> Iterator[Violation]:
    change = next((change for change in step.changes if change.path == POLICY), None)
    if change is None:
        return
    yield from attempt("bad-policy", POLICY, lambda: step.wiki.policy(step.commit.id))
    if step.parent is None:
        return
    if len(step.changes) > 1:
        problem = "a change of policy stands in a commit of its own. Commit the rest apart."
        yield Violation("policy-not-alone", POLICY, problem)
    if not _authorised(step):
        how = "sign" if step.policy.signed else "be the author of"
        who = ", ".join(step.policy.maintainers)
        problem = f"a maintainer ({who}) must {how} the commit that changes the policy."
        yield Violation("not-a-maintainer", POLICY, problem)


def _authorised(step: Step) -> bool:
    """Whether maintainers wrote each version from the parent's policy to this one."""

    def blob(commit: str | None) -> str | None:
        return step.repo.id_of(f"{commit}:{POLICY}")

    wanted = blob(step.commit.id)
    for commit in writers(step.repo, POLICY, [step.commit.id], step.parent):
        if commit.parents and blob(commit.id) == wanted and _by_a_maintainer(step, commit):
            wanted = blob(commit.parents[0])
            if wanted == blob(step.parent):
                return True
    return False


def _by_a_maintainer(step: Step, commit: Commit) -> bool:
    policy = step.policy
    if policy.signed and step.proves:
        return any(signed_by(step.repo, commit.id, one, policy) for one in policy.maintainers)
    return policy.is_maintainer(commit.author)


def okf_errors(step: Step) -> Iterator[Violation]:
    step_and_policy = step.parent, step.commit.id, step.policy.check
    for finding in new_errors(
        step.repo, *step_and_policy, unindexed=[VERDICTS], changes=step.changes
    ):
        yield Violation(finding.rule, finding.path, f"line {finding.line}: {finding.message}")
