"""Takes an expert's feedback into the wiki, checked, as one commit with their name on it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import product
from pathlib import Path

from okf_tools import frontmatter, indexes
from okf_tools.bundle import Snapshot
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.knowledge.feedback import Feedback
from sluice.knowledge.methods import Method
from sluice.knowledge.wiki import Wiki
from sluice.proposals.ranges import corrected
from sluice.runs import store
from sluice.runs.artefacts import Coverage, Run
from sluice.runs.planning import stated_approaches
from sluice_gate.hooks import staged
from sluice_gate.layout import FORMAT, OUTPUT, VERDICTS, WIKI, branch_tip, run_path
from sluice_gate.violations import refuse


def give(repo: Repo, kind: str, author: str, text: str, **fields: object) -> str:
    """Add feedback of any kind but a verdict, and return its path. `text` is kept word for word."""
    given = {key: _plain(value) for key, value in fields.items() if value not in (None, "", [], ())}
    head = {"type": "Method"} if kind == "method" else {"type": "Feedback", "kind": kind}
    title = " ".join(text.split()[:10]).rstrip(".,;:") or kind
    meta = {**head, "title": title, "author": author, "format": FORMAT, **given}
    return _add(repo, frontmatter.compose(meta, f"{text.strip()}\n").encode(), "The feedback")


def give_file(repo: Repo, file: Path, author: str) -> str:
    """Add a page of `type: Feedback` or `type: Method`. One that names no author gets `author`."""
    data = file.read_bytes()
    if not Concept.parse(file.name, data).text("author"):
        data = frontmatter.set_value(data.decode(), "author", author).encode()
    return _add(repo, data.replace(b"\r\n", b"\n"), file.name)


def _add(repo: Repo, data: bytes, where: str) -> str:
    page = Concept.parse(where, data)
    wiki = Wiki(repo, branch_tip(repo, WIKI))
    if page.type.lower() not in ("feedback", "method"):
        raise BadInput(f"{where} must have `type: Feedback` or `type: Method` in its frontmatter.")
    if not page.text("author"):
        raise BadInput(f"{where} has no author. Give --author, or set git's user.email.")
    if page.type.lower() == "method":
        Method.of(page)
    else:
        data = _aimed(page, data, wiki, repo)
    with repo.lock:
        bundle = Snapshot.at(repo, tip := branch_tip(repo, WIKI))
        path = _free_path(page, bundle)
        edits = {path: data, **indexes.refreshed(bundle, {path: data}, unindexed=[VERDICTS])}
        # The check of a hand edit. Passing it here spares the hook a second run of the gate.
        refuse(staged.on_wiki(repo, repo.write_tree(tip, edits), [tip]), "nothing was saved.")
        kind = page.text("kind") or "method"
        message = (
            f"Add {kind}: {' '.join(page.title.split())[:60]}\n\nGiven-by: {page.text('author')}"
        )
        repo.append(WIKI, message, edits)
    return path


def _free_path(page: Concept, bundle: Snapshot) -> str:
    """Feedback is numbered, so that the order of paths is the order in which it came."""
    slug = "-".join(re.findall(r"[^\W_]+", page.title.lower())[:5])[:60] or "untitled"
    if page.type.lower() == "feedback":
        numbers = [
            int(found[1]) for p in bundle.paths if (found := re.match(r"feedback/(\d+)-", p))
        ]
        return f"feedback/{max(numbers, default=0) + 1:04}-{slug}.md"
    if (path := f"methods/{slug}.md") in bundle.paths or slug in ("index", "log"):
        raise BadInput(f"{path} is taken. Give the method another title, or edit that file.")
    return path


def _aimed(page: Concept, data: bytes, wiki: Wiki, repo: Repo) -> bytes:
    """The page, tied to what the latest runs show it to be about.

    Feedback that points at nothing would change nothing, and nobody would know.
    """
    kind, named = page.text("kind").lower(), page.text("approach")
    added = {}
    if named:
        words = next((text for name, text in _approaches(wiki, repo) if name == named), None)
        if words is None:
            raise BadInput(
                f"{page.path}: the latest runs and the directions have no approach {named}."
            )
        added = {"about": words} if kind == "withdrawal" else {}
    elif kind == "correction" and (runs := store.run_ids(repo)):
        added = _corrected_approach(page, store.load(repo, runs[-1]))
    feedback = Feedback.of(replace(page, meta=page.meta | added))
    if unknown := next(_unknown(feedback, wiki), None):
        raise BadInput(f"{page.path}: the bundle has no {unknown}.")
    for key, value in added.items():
        data = frontmatter.set_value(data.decode(), key, value).encode()
    return data


def _approaches(wiki: Wiki, repo: Repo) -> Iterator[tuple[str, str]]:
    """Each id with its words: from the last ten runs, the latest first, then the directions."""
    output = branch_tip(repo, OUTPUT)
    for run in store.run_ids(repo, output)[:-11:-1]:
        coverage = store.read(repo, output, run_path(run, "coverage.json"), Coverage)
        yield from ((row.approach, row.text) for row in coverage.rows)
    yield from ((approach.id, approach.text) for approach in stated_approaches(wiki, None))


def _corrected_approach(page: Concept, run: Run) -> dict[str, str]:
    """The one approach that a correction fits. One for cuts on separate lines needs none."""
    correction = Feedback.of(replace(page, meta=page.meta | {"approach": "any"})).replace(
        approach=None
    )
    fitting = [
        (line.line, proposal.approach)
        for proposal in run.proposals.values()
        for line, change in product(proposal.lines, proposal.changes)
        if change.line == line.line
        and correction.concerns(proposal.approach, line)
        and corrected(change, correction) != change
    ]
    names = sorted({approach for _, approach in fitting})
    if len(names) > 1 and (correction.price or len(dict(fitting)) < len(fitting)):
        raise BadInput(f"{page.path} fits {' and '.join(names)}. Name one as `approach`.")
    return {"approach": names[0]} if correction.price and names else {}


def _unknown(feedback: Feedback, wiki: Wiki) -> Iterator[str]:
    named = [*feedback.lines, *filter(None, (change.line for change in feedback.change))]
    yield from (f"line {line}" for line in named if line not in wiki.schedule)
    for code in (*feedback.codes, *filter(None, (change.code for change in feedback.change))):
        if not any(line.code.startswith(code) for line in wiki.schedule.values()):
            yield f"line whose code starts with {code}"
    if feedback.requirement and not wiki.requirements_named(feedback.requirement):
        yield f"requirement {feedback.requirement}"


def _plain(value: object) -> object:
    """Decimals as YAML numbers."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value
