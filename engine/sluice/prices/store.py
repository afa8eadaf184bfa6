"""Reads the price histories of bundles, and keeps the result on disk under their blob ids."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from okf_tools.bundle import Snapshot
from sluice.costs import history, units
from sluice.costs.history import Price
from sluice.prices import items, table
from sluice.prices.items import Name
from sluice.prices.table import Table
from sluice_gate.layout import PRICES

WORTH_KEEPING = 20_000
"""Fewer rows than this are read again sooner than they are saved."""
KEPT = 8


def load(sources: Sequence[Snapshot]) -> Table:
    """The prices of `sources`, each of which has some."""
    path = user_cache_path("sluice") / "prices" / f"{_key(sources)}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as saved:
        names, *lists = json.loads(saved["texts"].tobytes())
        return Table(saved["rows"], list(map(Name._make, names)), *lists)
    found = Table.of(_columns(sources))
    if len(found.rows) >= WORTH_KEEPING:
        with suppress(OSError):
            _save(found, path)
    return found


def prices(sources: Sequence[Snapshot]) -> list[Price]:
    """The histories joined. A row that an earlier bundle has too is one price, not two."""
    joined: list[Price] = []
    for source in sources:
        seen = set(joined)
        joined += [row for row in history.parse(source.read(PRICES) or b"") if row not in seen]
    return joined


def _columns(sources: Sequence[Snapshot]) -> history.Columns:
    if len(sources) == 1:
        return history.columns(sources[0].read(PRICES) or b"")
    return history.by_column(prices(sources))


def _key(sources: Sequence[Snapshot]) -> str:
    """Covers the code and the units too, so that no upgrade meets a stale table."""
    digest = hashlib.sha256(" ".join(source.ids[PRICES] for source in sources).encode())
    for path in history.__file__, units.__file__, items.__file__, table.__file__, units.TABLE:
        digest.update(Path(path).read_bytes())
    return digest.hexdigest()


def _save(found: Table, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[: 1 - KEPT]:
        old.unlink()
    texts = json.dumps([found.names, found.items, found.projects, found.dates]).encode()
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        np.savez(file, rows=found.rows, texts=np.frombuffer(texts, np.uint8))
    os.replace(file.name, path)
