"""Gathers a run's memory: its own record, its libraries' records, and an inbox."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from okf_tools.git import Repo
from sluice.knowledge.project import Library
from sluice.knowledge.wiki import Wiki
from sluice.ledger.results import realised
from sluice.recall import inbox
from sluice.recall.memory import Memory, Precedent
from sluice.review.standing import Ruling, rulings
from sluice.runs.artefacts import Recall


def recall(repo: Repo, wiki: Wiki, output: str, folder: Path | None) -> tuple[Memory, Recall]:
    record = rulings(repo, wiki.commit, output)
    standing = {r.id: r for r in record.history if record.standing.get(r.id) == r}
    precedents = [
        precedent
        for library, shelf in wiki.libraries.items()
        for precedent in _of_library(shelf.bundle.repo, library)
    ]
    precedents += _precedents(repo, standing, output, "record")

    dropped = inbox.read(folder, repo, wiki.policy) if folder else inbox.Inbox()
    # One verdict may lie in the inbox twice, or be on the record by now.
    said = {_gist(each): each for each in (*dropped.advice, *precedents)}
    precedents += [each for each in said.values() if each.verdict.source == "inbox"]
    counts = Recall(
        verdicts=len(precedents),
        unkeyed=tuple(record.unkeyed),
        inbox=dropped.digests,
        inbox_skipped=dropped.skipped,
    )
    return Memory(standing, precedents), counts


@lru_cache(maxsize=16)
def _of_library(repo: Repo, library: Library) -> list[Precedent]:
    standing = rulings(repo, library.wiki, library.output).standing
    return list(_precedents(repo, standing, library.output, f"library {library.name}"))


def _precedents(
    repo: Repo, standing: Mapping[str, Ruling], output: str, source: str
) -> Iterator[Precedent]:
    results = realised(repo, output) if standing else {}
    for key, ruling in standing.items():
        yield Precedent.of(ruling.verdict, ruling.proposal, ruling.human, source, results.get(key))


def _gist(precedent: Precedent) -> tuple[str, ...]:
    verdict = precedent.verdict
    return verdict.id, verdict.decision, verdict.reviewer, verdict.rationale
