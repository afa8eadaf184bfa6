"""Where things are in a bundle, and which version of the stored formats this release writes."""

from okf_tools.errors import BadInput
from okf_tools.git import Repo

WIKI = "wiki"
OUTPUT = "output"

POLICY = "sluice.toml"
PROJECT = "project.md"
SCHEDULE = "costs/schedule.csv"
PRICES = "costs/prices.csv"

FORMAT = 1


def review_branch(run: str) -> str:
    return f"review/{run}"


def verdict_path(proposal: str) -> str:
    return f"verdicts/{proposal}.md"


def run_path(run: str, name: str = "run.json") -> str:
    return f"runs/{run}/{name}"


def proposal_path(run: str, proposal: str) -> str:
    return run_path(run, f"proposals/{proposal}.json")


def require_format(found: object, where: str) -> None:
    """Refuse a file that a later release wrote, since this one might misread it."""
    if isinstance(found, int) and found > FORMAT:
        raise BadInput(f"{where} has format {found}; this Sluice reads {FORMAT}. Upgrade Sluice.")
    if found != FORMAT:
        raise BadInput(f"{where} has format {found!r}. Set it to {FORMAT}.")


def branch_tip(repo: Repo, branch: str) -> str:
    """The tip of `wiki` or `output`. A fresh clone gets its local branch here."""
    with repo.lock:
        if tip := repo.tip(branch):
            return tip
        if tip := repo.resolve(f"refs/remotes/origin/{branch}"):
            repo.move(branch, tip, None)
            return tip
    raise BadInput(
        f"{repo.root} has no `{branch}` branch. Make a bundle with `sluice init DIR`, "
        "or fetch the branch with `sluice sync`."
    )
