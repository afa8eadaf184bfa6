"""The whole R-41176-A mandate with a real model.   python -m benchmarks.live_model NAME URL

Start the model's server first: docs/models.md has the recipe. Further arguments go to `sluice run`.
"""

import json
import sys
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.measuring import REAL_DATA, SLUICE, Figure, process, show
from okf_tools.git import Repo
from sluice_gate import schedule
from sluice_gate.layout import OUTPUT, SCHEDULE, WIKI, run_path

INDIANA = REAL_DATA / "indiana"
MANDATE, KEY = (INDIANA / f"R-41176-A.{name}.toml" for name in ("mandate", "key"))
FEW = 20


def figures(model: str, url: str, flags: Sequence[str] = ()) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with tarfile.open(INDIANA / "requirements.tar.xz") as archive:
            archive.extractall(scratch)
        road = _bundle(scratch / "road", scratch / "requirements")
        yield from _prompt_sizes(scratch, road)
        yield from _live(road, ("--model", model, "--base-url", url, *flags))
        for proposer, which in ((model, ("--run", "live")), ("builtin", ())):
            score = _sluice(road, "eval", "grounding", MANDATE, KEY, *which)
            for result, whole in (("grounded", 20), ("wrong", 26), ("refused", 6)):
                yield Figure(f"{proposer}: {result}", score[result], f"of {whole}")


def _live(road: Path, flags: Sequence[str]) -> Iterator[Figure]:
    command = ("run", "--mandate", MANDATE, "--run-id", "live", "--json", *flags)
    done = process(SLUICE, *command, cwd=road)
    proposals, repo = json.loads(done.output)["proposals"], Repo(road)
    calls = _stored(repo, "live", "debate.json")["calls"]
    tokens = Counter[str]()
    for call in calls:
        tokens[call["approach"]] += call["tokens_in"] + call["tokens_out"]
    lines = schedule.parse(repo.read(f"{WIKI}:{SCHEDULE}") or b"")
    invented = sum(line["line"] not in lines for each in proposals for line in each["lines"])
    unparsed = _stored(repo, "live", "unparsed.json").get("entries", ())
    yield Figure("Approaches finished", len(proposals), "of 26", "26")
    yield Figure("Validated", sum(each["outcome"] == "validated" for each in proposals), "")
    yield Figure("Replies that could not be parsed", len(unparsed), f"of {len(calls)}", "0")
    yield Figure("Invented lines", invented, "", "0")
    yield Figure("Tokens, the dearest approach", max(tokens.values()), "", "at most 4,000")
    yield Figure("Tokens, mean of those debated", tokens.total() / len(tokens), "")
    yield Figure("Tokens, whole run", tokens.total(), "")
    estimated = _sluice(road, "estimate", "--mandate", MANDATE, *flags[:2])["tokens"]
    yield Figure("Tokens, as `estimate` foresaw", estimated, "")
    yield Figure("Whole run", done.seconds, "s")


def _prompt_sizes(scratch: Path, road: Path) -> Iterator[Figure]:
    """One approach on excavation, with that section's first clauses and then with every clause."""
    few = scratch / "few" / "requirements"
    few.mkdir(parents=True)
    for clause in sorted((scratch / "requirements" / "203").glob("203*.md"))[:FEW]:
        (few / clause.name).write_bytes(clause.read_bytes())
    (script := scratch / "replies.toml").touch()
    (mandate := scratch / "one.toml").write_text(
        '[[approach]]\nid = "a"\ntext = "Raise the road so that there is less excavation"\n'
    )
    for clauses, bundle in ((FEW, _bundle(scratch / "small", few)), (1_654, road)):
        run = _sluice(bundle, "run", "--mandate", mandate, "--scripted-replies", script)["run"]
        calls = _stored(Repo(bundle), run, "debate.json")["calls"]
        size = sum(len(part) for call in calls for part in call["prompt"])
        yield Figure(
            f"One approach's prompts, {clauses:,} clauses", size, "characters", "no growth"
        )


def _bundle(folder: Path, requirements: Path) -> Path:
    process(SLUICE, "init", folder)
    _sluice(folder, "import", "schedule", INDIANA / "R-41176-A.csv")
    _sluice(folder, "import", "prices", INDIANA / "unit-prices-2024.xlsx")
    _sluice(folder, "import", "docs", requirements)
    return folder


def _sluice(bundle: Path, *command: str | Path) -> Any:
    return json.loads(process(SLUICE, *command, "--json", cwd=bundle).output)


def _stored(repo: Repo, run: str, name: str) -> Any:
    return json.loads(repo.read(f"{OUTPUT}:{run_path(run, name)}") or b"{}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    show(figures(sys.argv[1], sys.argv[2], sys.argv[3:]))
