"""Gathers a run's memory: promoted approvals, recorded rejections and an inbox."""

from pathlib import Path

from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.recall.memory import Memory, precedent
from sluice.review.standing import rulings
from sluice.runs.artefacts import Recall


def recall(repo: Repo, wiki: Wiki, output: str, inbox: Path | None) -> tuple[Memory, Recall]:
    record = rulings(repo, wiki.commit, output)
    standing = {r.id: r for r in record.history if record.standing.get(r.id) == r}
    precedents = [precedent(ruling) for ruling in standing.values()]
    return Memory(standing, precedents), Recall(verdicts=len(precedents), unkeyed=record.unkeyed)
