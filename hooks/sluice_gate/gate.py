"""The gate: the one function that judges a move of `wiki`."""

from collections.abc import Callable, Iterator, Sequence

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice_gate import tree_rules, verdict_rules
from sluice_gate.layout import POLICY
from sluice_gate.record import Record
from sluice_gate.step import Step, Wiki
from sluice_gate.violations import Violation

RULES: tuple[Callable[[Step], Iterator[Violation]], ...] = (
    verdict_rules.verdicts,
    tree_rules.strays,
    tree_rules.policy_change,
    tree_rules.okf_errors,
)

_BACKWARD = (
    "`wiki` only moves forward, with its old tip on the first-parent line. Undo a commit with "
    "`git revert`, and join two clones with `sluice sync`."
)
_SHALLOW = "the history is cut short here. Fetch the rest with `git fetch --unshallow`."


def judge_move(
    repo: Repo,
    old: str | None,
    new: str | None,
    *,
    outputs: Sequence[str] | None = None,
    proves: bool = True,
) -> list[Violation]:
    """Why `wiki` may not move from `old` to `new`. None is a branch that does not exist.

    `outputs` are the tips of `output` to go by, if not those that the repository has now.

    Each step is judged under its parent's policy: end points alone would accept a file that was
    added and then removed, and refuse a reviewer who was added and then approved.
    """
    if old == new:
        return []
    if new is None:
        return [Violation("deleted-branch", "", "`wiki` is never deleted or renamed.")]
    line = repo.first_parents(new, old)
    if not line or line[0].parent != old:
        rule, problem = ("not-forward", _BACKWARD) if old else ("shallow", _SHALLOW)
        return [Violation(rule, "", problem, new)]
    wiki, record, found = Wiki(repo), Record(repo, outputs), []
    steps = [(commit.parent, commit.id) for commit in line]
    ruling = old or line[0].id
    for commit, changes in zip(line, repo.changes(steps), strict=True):
        try:
            step = Step(wiki, record, commit, changes, wiki.policy(ruling), proves)
            problems = [problem for rule in RULES for problem in rule(step)]
        except BadInput as error:
            problems = [Violation("unreadable", "", str(error))]
        found += [problem._replace(commit=commit.id) for problem in problems]
        if any(change.path == POLICY for change in changes):
            ruling = commit.id
    return found


def common_line(repo: Repo, one: str, other: str) -> str | None:
    """The last commit that is on the first-parent line of both."""
    lines = [repo.text("rev-list", "--first-parent", tip, "--").split() for tip in (one, other)]
    shared = set(lines[0])
    return next((commit for commit in lines[1] if commit in shared), None)
