"""How long the report takes to build, and the review page to answer, with 200 proposals."""

import tempfile
import threading
import time
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.measuring import SLUICE, Figure, median_seconds, process, show
from okf_tools import frontmatter
from okf_tools.git import Repo
from sluice.proposals.approach import Mandate
from sluice.report.markdown import render
from sluice.review.pending import pending
from sluice.runs.artefacts import Run
from sluice.runs.run import Options, run
from sluice.starting import init
from sluice.web.server import Server
from sluice_gate import schedule

PROPOSALS, LINES = 200, 2_000
_PAGE = "under 200 ms"


def _bundle(folder: Path) -> tuple[Repo, Run]:
    """An invented project in its second round. Each proposal cuts two lines, at a cost."""
    lines = [
        schedule.Line(
            *(str(n), f"Part {n % 9}", f"{100 + n % 50}-{n}", f"Item of work {n}", "CY"),
            *(Decimal(500 + n), Decimal(40), Decimal(40 * (500 + n))),
        )
        for n in range(1, LINES + 1)
    ]
    files = {"costs/schedule.csv": schedule.dump(lines)}
    for section in range(100, 150):
        meta = {"type": "Requirement", "title": "Depth", "ref": f"{section}.03"}
        body = "Each item of work shall be at least 6 in. deep.\n"
        files[f"requirements/{section}.md"] = frontmatter.compose(meta, body).encode()
    approaches = [
        {
            "id": f"a{n}",
            "text": f"Make items {n} and {n + 1000} shallower",
            "change": [
                {"lever": "reduce", "line": n, "percent": [5, 10, 20]},
                {"lever": "reduce", "line": n + 1000, "percent": [2, 8, 12]},
                {"lever": "add", "label": "redesign", "cost": [200, 400, 900]},
            ],
        }
        for n in range(1, PROPOSALS + 1)
    ]
    repo = init(folder, files=files, starter_methods=False)
    options = Options(Mandate.read({"approach": approaches}, "the mandate"))
    run(repo, options)
    second = run(repo, options).run
    assert len(second.package.design.proposals) == PROPOSALS
    return repo, second


def _page(repo: Repo) -> Iterator[Figure]:
    server, opener = Server(repo), build_opener(ProxyHandler({}))
    thread = threading.Thread(target=server.serve)
    thread.start()
    origin = {"Origin": f"http://{urlsplit(server.url).netloc}"}

    def ask(path: str, form: dict[str, object] | None = None) -> float:
        start, data = time.perf_counter(), form and urlencode(form, doseq=True).encode()
        with opener.open(Request(server.url + path, data or None, origin)) as answer:
            answer.read()
        return 1000 * (time.perf_counter() - start)

    try:
        drafts = pending(repo, server.run).pending[:7]
        here = f"/proposals/{drafts[0].id}"
        asked = {
            "the queue": ("", None),
            "a proposal": (here, None),
            "a comparison of two runs": ("/comparison", None),
            "recomputing a proposal": (f"{here}/trial", {"range-0": [4, 9, 15]}),
        }
        for name, (path, form) in asked.items():
            yield Figure(f"Page: {name}", median(ask(path, form) for _ in range(7)), "ms", _PAGE)
        saving, following = [], []
        verdict = {"decision": "approved", "rationale": "Sound.", "reviewer": repo.identity()}
        for draft in drafts:
            saving.append(ask(f"/proposals/{draft.id}/verdict", {**verdict, "seen": draft.blob}))
            following.append(ask(here))
        yield Figure("Page: saving a verdict", median(saving), "ms", _PAGE)
        yield Figure("Page: the first after a verdict", median(following), "ms", _PAGE)
        link = {"requirement": "100.03", "text": "It governs.", "reviewer": repo.identity()}
        giving = median(ask("/feedback/link", {**link, "lines": line}) for line in range(1, 8))
        yield Figure("Page: saving feedback", giving, "ms", _PAGE)
    finally:
        server.stop()
        thread.join()


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        repo, recorded = _bundle(folder / "bundle")
        for form in ("md", "html", "xlsx"):
            command = (SLUICE, "-C", repo.root, "report", "-o", folder / f"report.{form}")
            seconds = median(process(*command).seconds for _ in range(3))
            yield Figure(
                f"`sluice report`, {PROPOSALS} proposals, {form}", seconds, "s", "under 2 s"
            )
        stored = median_seconds(lambda: render(repo, recorded))
        yield Figure(f"The report's part of a run, {PROPOSALS} proposals", 1000 * stored, "ms")
        yield from _page(repo)


if __name__ == "__main__":
    show(figures())
