"""`check`, `diff` and `search` on the databricks bundle, as multiples of `okf-parser check`.

The peer must be on PATH. It takes turns with each command, so that both meet the same load.
"""

import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import REAL_DATA, SLUICE, Cost, Figure, process, show

PEER = "okf-parser"
ROUNDS = 7
QUERY = "row level security policies for tables"
GIT = ("git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")


class Bench:
    def __init__(self, scratch: Path) -> None:
        # Not unpacked in this process, whose memory would count towards each child's peak.
        process("tar", "-xf", REAL_DATA / "okf" / "databricks.tar.xz", cwd=scratch)
        self.scratch = scratch
        self.new = scratch / "new"
        self.cache = scratch / "cache"
        os.environ["XDG_CACHE_HOME"] = str(self.cache)
        self.page = min((self.new / "concepts").iterdir())

    def edit(self) -> None:
        with self.page.open("a") as page:
            page.write(f"\nEdited at {time.time()}.\n")

    def forget(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def commit(self) -> None:
        process(*GIT, "add", ".", cwd=self.new)
        process(*GIT, "-c", "gc.auto=0", "commit", "-qm", "Edit", cwd=self.new)

    def sluice(self, *args: str | Path) -> Cost:
        return process(SLUICE, *args, cwd=self.new, ok=(0, 1))

    def beside_the_peer(
        self, name: str, target: float, before: Callable[[], object], *args: str | Path
    ) -> Iterator[Figure]:
        self.sluice(*args)
        ours, theirs = [], []
        for _ in range(ROUNDS):
            before()
            ours.append(self.sluice(*args))
            theirs.append(process(PEER, "check", self.new, ok=(0, 1)))
        seconds, peer = (statistics.median(c.seconds for c in costs) for costs in (ours, theirs))
        yield Figure(
            f"{name} ({seconds:.2f} s; peer {peer:.2f} s)", seconds / peer, "×", f"{target}"
        )
        yield Figure(f"{name}, memory", max(cost.megabytes for cost in ours), "MB", "150")

    def at_ten_times_the_size(self) -> Iterator[Figure]:
        """Each copy's links lead into the first, and its bytes differ from every other's."""
        steps = {"`check` with no cache": ("check",), "`check`, warm": ("check",)}
        self.forget()
        small = {name: self.sluice(*args) for name, args in steps.items()}
        for page in list(self.new.glob("*/*.md")):
            for copy in range(9):
                file = self.new / f"copy{copy}" / page.relative_to(self.new)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(page.read_bytes() + b"\nCopy %d.\n" % copy)
        time.sleep(2)  # Files younger than this are hashed on every run.
        self.forget()
        for name, args in steps.items():
            large = self.sluice(*args)
            ratio = large.seconds / small[name].seconds
            yield Figure(f"{name}, ten times the files", ratio, "× the time", "10")
            yield Figure(f"{name}, ten times the files, memory", large.megabytes, "MB")


def fidelity(folder: Path) -> Iterator[Figure]:
    """Every real file: are its links those of markdown-it-py, and does it survive an edit?"""
    from markdown_it import MarkdownIt

    from okf_tools import frontmatter, markdown

    reference = MarkdownIt("commonmark").enable("table")
    reference.normalizeLink = lambda url: url
    reference.validateLink = lambda url: True
    files = list(folder.rglob("*.md"))
    disagree = altered = 0
    for file in files:
        text = file.read_bytes().decode()
        document = frontmatter.parse(text)
        body = document.body.replace("[^", "(^")  # markdown-it knows no footnotes.
        tokens = (token for block in reference.parse(body) for token in block.children or ())
        theirs = [t.attrs.get("href", t.attrs.get("src")) for t in tokens if t.tag in ("a", "img")]
        ours = [link.target for link in markdown.outline(body).links]
        disagree += ours != [target for target in theirs if target is not None]
        altered += frontmatter.set_value(text, "x-seen", 1).replace("x-seen: 1\n", "") != text
    yield Figure(f"Of {len(files):,} files, links differ from markdown-it-py's", disagree, "", "0")
    yield Figure(f"Of {len(files):,} files, an edit changes other bytes", altered, "", "0")


def figures() -> Iterator[Figure]:
    if not shutil.which(PEER):
        raise SystemExit(f"{PEER} is not on PATH. Run `uv tool install {PEER}`.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        process("git", "init", "-q", cwd=bench.new)
        bench.commit()
        bench.edit()
        bench.commit()
        folders = bench.scratch / "old", bench.new
        yield from bench.beside_the_peer("`check` with no cache", 3, bench.forget, "check")
        yield from bench.beside_the_peer("`check` after one edit", 0.5, bench.edit, "check")
        yield from bench.beside_the_peer("`diff`, one change", 0.5, bench.forget, "diff", "@~", "@")
        yield from bench.beside_the_peer("`diff`, old to new", 2.5, bench.forget, "diff", *folders)
        yield from bench.beside_the_peer("`search`, warm", 0.75, lambda: None, "search", QUERY)
        yield from bench.at_ten_times_the_size()
        yield from fidelity(bench.scratch / "old")  # Last, since it makes this process large.


if __name__ == "__main__":
    show(figures())
