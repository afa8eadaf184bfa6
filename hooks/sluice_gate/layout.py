"""Where things are in a bundle, and which version of the stored formats this release writes."""

from okf_tools.errors import BadInput
from okf_tools.git import Repo

WIKI = "wiki"
OUTPUT = "output"

POLICY = "sluice.toml"
PROJECT = "project.md"
SCHEDULE = "costs/schedule.csv"
PRICES = "costs/prices.csv"
VERDICTS = "verdicts/"
RUNS = "runs/"
REJECTIONS = "rejections/"
CONCURRENCES = "concurrences/"
REVIEWS = "review/"

FORMAT = 1


def review_branch(run: str) -> str:
    return REVIEWS + run


def verdict_path(proposal: str) -> str:
    return f"{VERDICTS}{proposal}.md"


def rejection_path(proposal: str, blob: str) -> str:
    """Named by its bytes too, so that two clones never write different files at one path."""
    return f"{REJECTIONS}{proposal}-{blob[:12]}.md"


def concurrence_path(proposal: str, blob: str) -> str:
    return CONCURRENCES + rejection_path(proposal, blob).removeprefix(REJECTIONS)


def proposal_of(path: str) -> str:
    """The id in the path of a verdict, a rejection or a concurrence."""
    return path.rpartition("/")[2].removesuffix(".md").partition("-")[0]


def displaced_run(run: str, tree: str) -> str:
    """The id under which `sync` keeps a run whose own id another clone published first."""
    return f"{run}.{tree[:7]}"


def run_path(run: str, name: str = "run.json") -> str:
    return f"{RUNS}{run}/{name}"


def proposal_path(run: str, proposal: str) -> str:
    return run_path(run, f"proposals/{proposal}.json")


def page_path(run: str, proposal: str) -> str:
    """What the proposal's draft shows, as the run worded it."""
    return run_path(run, f"drafts/{proposal}.md")


def require_format(found: object, where: str) -> None:
    """Refuse a file that a later release wrote, since this one might misread it."""
    if isinstance(found, int) and found > FORMAT:
        raise BadInput(f"{where} has format {found}; this Sluice reads {FORMAT}. Upgrade Sluice.")
    if found != FORMAT:
        raise BadInput(f"{where} has format {found!r}. Set it to {FORMAT}.")


def known_tips(repo: Repo, branch: str) -> list[str]:
    """The branch here, then as each remote was last seen to have it."""
    # On a server, anyone who may push can write under refs/remotes/.
    if repo.bare and (tip := repo.tip(branch)):
        return [tip]
    refs = f"refs/heads/{branch}", f"refs/remotes/*/{branch}"
    return list(dict.fromkeys(repo.text("for-each-ref", "--format=%(objectname)", *refs).split()))


def newest_tip(repo: Repo, branch: str) -> str:
    """The branch here, or a remote's where that is simply ahead. Writes nothing."""
    tips = known_tips(repo, branch)
    if not tips:
        raise _no_branch(repo, branch)
    return next((tip for tip in tips[1:] if repo.is_ancestor(tips[0], tip)), tips[0])


def branch_tip(repo: Repo, branch: str) -> str:
    """The tip of `wiki` or `output`, to build on. A fresh clone gets its local branch here.

    `git pull` moves only the branch that is checked out, so `output` catches up here too.
    """
    tip = repo.tip(branch)
    if tip and (branch == WIKI or tip == newest_tip(repo, branch)):
        return tip
    with repo.lock:
        tip, newest = repo.tip(branch), newest_tip(repo, branch)
        repo.move(branch, newest, tip)
        return newest


def _no_branch(repo: Repo, branch: str) -> BadInput:
    return BadInput(
        f"{repo.root} has no `{branch}` branch. Make a bundle with `sluice init DIR`, "
        "or fetch the branch with `sluice sync`."
    )
