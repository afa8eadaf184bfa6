"""Do proposals land on the right lines and clauses?   python -m benchmarks.grounding

Each mandate goes through `sluice eval grounding` on its own contract. Those in mandates/tuned
were read while the ranking was tuned; those in mandates/held-out were only ever scored. After
`sluice fetch-model`, everything is measured a second time with the embedding model.
"""

import csv
import json
import tarfile
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import REAL_DATA, SLUICE, Figure, process, show
from okf_tools.bundle import Folder
from sluice.grounding.index import Index
from sluice.grounding.meaning import installed
from sluice.knowledge.requirements import Requirement
from sluice.wiki.searching import searcher

INDIANA = REAL_DATA / "indiana"
LETTING = INDIANA / "letting-2026-04-08.csv"
MANDATES = Path(__file__).with_name("mandates")
FIRST = "R-41176-A"


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        clauses = unpack_clauses(scratch)
        bundle = scratch / "bundle"
        process(SLUICE, "init", bundle)
        process(SLUICE, "import", "prices", INDIANA / "unit-prices-2024.xlsx", cwd=bundle)
        process(SLUICE, "import", "docs", scratch / "requirements", cwd=bundle)
        yield from _sections(clauses, bundle)
        setups = {"words alone": scratch / "no-model"} | (
            {"with model": None} if installed() else {}
        )
        for group, cases in _cases(scratch).items():
            totals = {setup: Counter[str]() for setup in setups}
            for contract, mandate, key in cases:
                _import_schedule(bundle, contract)
                for setup, data in setups.items():
                    totals[setup].update(_score(bundle, mandate, key, data))
            for setup, counts in totals.items():
                yield from _shares(f"{group}, {setup}", counts, has_targets=group == FIRST)


def unpack_clauses(folder: Path) -> list[Requirement]:
    with tarfile.open(INDIANA / "requirements.tar.xz") as archive:
        archive.extractall(folder)
    return [Requirement.of(one) for one in Folder(folder).concepts("requirements/")]


def contract_of(key: Path) -> str:
    """A contract's further mandates are numbered: R-42521-A.2.toml."""
    return key.name.partition(".")[0]


def _sections(clauses: list[Requirement], bundle: Path) -> Iterator[Figure]:
    start = time.process_time()
    index = Index(clauses)
    yield Figure(f"Index {len(index.clauses):,} clauses, CPU", time.process_time() - start, "s")
    search = searcher(Folder(bundle))
    lines = [(row["Pay Item"], row["Description"]) for row in low_bids()]
    right = {
        (code, text): [hit.ref[:3] for hit in search.find(text, 1)] == [code[:3]]
        for code, text in set(lines)
    }
    name = "Search finds the section first from the description"
    share = 100 * sum(right.values()) / len(right)
    yield Figure(f"{name}, {len(right)} distinct items", share, "%", "at least 80")
    share = 100 * sum(right[line] for line in lines) / len(lines)
    yield Figure(f"{name}, {len(lines):,} lines", share, "%", "at least 80")


def low_bids() -> list[dict[str, str]]:
    with LETTING.open(encoding="utf-8") as table:
        return [row for row in csv.DictReader(table) if row["Pos"] == "1"]


def _cases(scratch: Path) -> dict[str, list[tuple[str, Path, Path]]]:
    """By group: the contract, the mandate and the key. Our own keys hold the mandate's texts."""
    cases = {FIRST: [(FIRST, INDIANA / f"{FIRST}.mandate.toml", INDIANA / f"{FIRST}.key.toml")]}
    for key in sorted(MANDATES.glob("*/*.toml")):
        mandate = scratch / f"{key.parent.name}-{key.name}"
        mandate.write_text(
            "".join(
                f'[[approach]]\nid = "{name}"\ntext = {json.dumps(answer["text"])}\n'
                for name, answer in tomllib.loads(key.read_text()).items()
            )
        )
        cases.setdefault(key.parent.name, []).append((contract_of(key), mandate, key))
    return cases


def _import_schedule(bundle: Path, contract: str) -> None:
    [project] = {r["ProjectID"] for r in low_bids() if r["ProjectID"].replace(" ", "") == contract}
    where = ("--where", f"ProjectID={project}", "--where", "Pos=1")
    process(SLUICE, "import", "schedule", LETTING, *where, cwd=bundle)


def _score(bundle: Path, mandate: Path, key: Path, data: Path | None) -> dict[str, int]:
    hidden = ("env", f"XDG_DATA_HOME={data}") if data else ()
    done = process(*hidden, SLUICE, "eval", "grounding", mandate, key, "--json", cwd=bundle)
    result = json.loads(done.output)
    if data and result["models"]:
        raise RuntimeError("The embedding model could not be hidden. Move its folder away.")
    return {name: count for name, count in result.items() if isinstance(count, int)}


def _shares(name: str, counts: Counter[str], has_targets: bool) -> Iterator[Figure]:
    for result, whole, target in (
        ("grounded", counts["to_ground"], "at least 15"),
        ("wrong", counts["to_ground"] + counts["to_refuse"], "at most 2"),
        ("refused", counts["to_refuse"], "6"),
    ):
        yield Figure(f"{name}: {result}", counts[result], f"of {whole}", target * has_targets)


if __name__ == "__main__":
    show(figures())
