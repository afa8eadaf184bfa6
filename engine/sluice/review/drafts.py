"""Opens a run's review: one draft verdict for each proposal that needs an expert."""

from collections.abc import Iterable

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.proposals.proposal import Proposal
from sluice.review.page import draft, page
from sluice.review.register import Register
from sluice.review.views import reopened
from sluice_gate.layout import known_tips, page_path, review_branch, verdict_path
from sluice_gate.verdict import Verdict


def pages(run: str, proposals: Iterable[Proposal], currency: str) -> dict[str, bytes]:
    """What each draft will show, by its path on `output`."""
    return {
        page_path(run, proposal.id): page(proposal, run, currency).encode()
        for proposal in _to_judge(proposals)
    }


def _to_judge(proposals: Iterable[Proposal]) -> list[Proposal]:
    return [each for each in proposals if each.outcome == "validated" and not each.judged]


def open_review(
    repo: Repo,
    run: str,
    run_commit: str,
    wiki_commit: str,
    proposals: Iterable[Proposal],
    currency: str,
) -> str | None:
    """Make `review/<run>` and return its name, or None where there is nothing to judge.

    The branch appears whole or not at all, and one that exists is left as it is.
    """
    wanted = _to_judge(proposals)
    if not wanted:
        return None
    branch = review_branch(run)
    with repo.lock:
        if tips := known_tips(repo, branch):
            if not repo.run("rev-list", "-1", "-F", f"--grep={run_commit}", *tips, "--"):
                raise BadInput(
                    f"Run {run} is recorded, but {branch} belongs to something else. Rename that "
                    "branch with `git branch -m`, then repeat this command to get the drafts."
                )
            return branch
        register = Register(repo, wiki_commit, run_commit)
        drafts = {}
        for proposal in wanted:
            path, replaces = verdict_path(proposal.id), register.to_replace(proposal.id)
            shown = (repo.read(f"{run_commit}:{page_path(run, proposal.id)}") or b"").decode()
            drafts[path] = draft(proposal, shown, run, run_commit, currency, replaces).encode()
            if replaces:
                earlier = register.standing[proposal.id].read(repo)
                drafts[path] = reopened(Verdict.parse(path, drafts[path]), replaces, earlier)
        message = f"Open the review of run {run}\n\nRun: {run}\nRun-Commit: {run_commit}"
        commit = repo.commit(repo.write_tree(wiki_commit, drafts), [wiki_commit], message)
        repo.move(branch, commit, None)
    return branch
