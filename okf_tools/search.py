"""Ranked search: BM25 over an SQLite FTS5 index that follows the bundle's changes."""

import hashlib
import json
import os
import re
import sqlite3
import threading
import weakref
from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

from okf_tools import cache
from okf_tools.bundle import Bundle
from okf_tools.concepts import MAX_BYTES, Concept, is_concept_path
from okf_tools.links import as_folder
from okf_tools.queries import Query, displayed, indexed

_SCHEMA = (
    "CREATE TABLE state (stamp TEXT, digest TEXT)",
    "CREATE TABLE files (row INTEGER PRIMARY KEY, path BLOB UNIQUE, id, type, tags, ref, status)",
    "CREATE VIRTUAL TABLE texts USING fts5"
    "(title, labels, description, body, tokenize = 'porter unicode61 remove_diacritics 2')",
)
_RANK = """
    SELECT row, path, type, ref, status, -bm25(texts, 8, 4, 3, 1) AS score
    FROM texts JOIN files ON row = texts.rowid
    WHERE texts MATCH :match AND substr(path, 1, length(:folder)) = :folder
        AND (:type = '' OR lower(type) = lower(:type)) AND instr(tags, :tag)
    ORDER BY ref != '' AND ref = :text COLLATE NOCASE DESC, score DESC, path LIMIT :limit
"""
_WORDS = "SELECT title, description, body FROM texts WHERE rowid = ?"
_PATIENCE_SECONDS = 60
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()\s]*+(?: \"[^\"\n]*+\")?\)")


class Hit(NamedTuple):
    path: str
    ref: str
    title: str
    type: str
    status: str
    description: str
    snippet: str
    score: float

    def __str__(self) -> str:
        standing = ", ".join(
            word for word in (self.type, self.status) if word not in ("", "stable")
        )
        name = " ".join(f"{self.ref} {self.title} {standing and f'({standing})'}".split())
        return f"{self.path}  {name}\n    {self.snippet}".rstrip()


class Search:
    """Searches one bundle, any number of times and from any thread.

    Concepts in the folders of `exclude` are never read, so they do not even sway the ranking.
    """

    def __init__(self, bundle: Bundle, *, exclude: Collection[str] = ()) -> None:
        hidden = tuple(sorted(map(as_folder, exclude)))
        paths = [p for p in bundle.paths if is_concept_path(p) and not p.startswith(hidden)]
        self._bundle = bundle
        self._ids = bundle.identify(paths)
        self._digest = hashlib.sha256(ascii(self._ids).encode()).hexdigest()
        self._file = cache.location("search", bundle.home, hidden) if bundle.home else None
        self._database: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def find(
        self, query: str, limit: int = 10, *, type: str = "", tag: str = "", folder: str = ""
    ) -> list[Hit]:
        """The best concepts first. Words are stemmed, and "a phrase in quotes" must occur."""
        asked = Query.parse(query)
        if not asked.match or limit < 1:
            return []
        values = {
            "match": asked.match,
            "text": asked.text,
            "limit": min(limit, len(self._ids)),
            "type": type,
            "tag": json.dumps(tag.casefold()) if tag else "",
            "folder": os.fsencode(f"/{as_folder(folder)}"),
        }
        with self._lock:
            try:
                return self._ask(asked, values)
            except (sqlite3.DatabaseError, OSError) as error:
                self._go_without_cache(error)
                return self._ask(asked, values)

    def _ask(self, asked: Query, values: dict[str, Any]) -> list[Hit]:
        # One transaction, since another process may be pointing the index at another revision.
        with self._connect() as database:
            database.execute("BEGIN")
            if self._state(database) != (cache.code_stamp(), self._digest):
                database.rollback()
                database.execute("BEGIN IMMEDIATE")
                self._update(database)
            hits = []
            for row, path, kind, ref, status, score in database.execute(_RANK, values).fetchall():
                title, description, body = database.execute(_WORDS, (row,)).fetchone()
                title, description = displayed(title), displayed(description)
                snippet = asked.snippet(body) or description
                name = os.fsdecode(path[1:])
                hits.append(Hit(name, ref, title, kind, status, description, snippet, score))
            return hits

    def _connect(self) -> sqlite3.Connection:
        if self._database is None:
            if self._file:
                cache.make_room(self._file)
            self._database = sqlite3.connect(
                self._file or ":memory:",
                timeout=_PATIENCE_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            weakref.finalize(self, self._database.close)
        return self._database

    def _go_without_cache(self, error: Exception) -> None:
        is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        if self._file and not is_busy:
            with suppress(OSError):
                self._file.unlink()
        self._file = self._database = None

    def _state(self, database: sqlite3.Connection) -> tuple[str, str]:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
            return "", ""
        stamp, digest = database.execute("SELECT stamp, digest FROM state").fetchone()
        return stamp, digest

    def _update(self, database: sqlite3.Connection) -> None:
        if self._state(database)[0] != cache.code_stamp():
            for table in ("state", "files", "texts"):
                database.execute(f"DROP TABLE IF EXISTS {table}")
            for statement in _SCHEMA:
                database.execute(statement)
        missing = dict(self._ids)
        for row, path, oid in database.execute("SELECT row, path, id FROM files").fetchall():
            if missing.get(name := os.fsdecode(path[1:])) == oid:
                del missing[name]
            else:
                database.execute("DELETE FROM files WHERE row = ?", (row,))
                database.execute("DELETE FROM texts WHERE rowid = ?", (row,))
        for path, data in zip(missing, self._bundle.read_many(missing, MAX_BYTES + 1), strict=True):
            _insert(database, Concept.salvage(path, data), missing[path])
        database.execute("DELETE FROM state")
        database.execute("INSERT INTO state VALUES (?, ?)", (cache.code_stamp(), self._digest))


def search(
    bundle: Bundle,
    query: str,
    limit: int = 10,
    *,
    type: str = "",
    tag: str = "",
    folder: str = "",
    exclude: Collection[str] = (),
) -> list[Hit]:
    """One search. For several, keep a `Search`."""
    return Search(bundle, exclude=exclude).find(query, limit, type=type, tag=tag, folder=folder)


def _insert(database: sqlite3.Connection, concept: Concept, oid: str) -> None:
    tags = json.dumps([tag.casefold() for tag in concept.tags])
    ref, status = concept.text("ref"), concept.status
    row = database.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (os.fsencode(f"/{concept.path}"), oid, concept.type, tags, ref, status),
    ).lastrowid
    name = concept.path.rpartition("/")[2].removesuffix(".md")
    labels = " ".join([ref or name, *concept.tags])
    names = (t.encode(errors="replace").decode() for t in (concept.title, labels))  # If not UTF-8.
    texts = *names, concept.text("description"), _LINK.sub(r"\1", concept.body)
    database.execute(
        "INSERT INTO texts (rowid, title, labels, description, body) VALUES (?, ?, ?, ?, ?)",
        (row, *map(indexed, texts)),
    )
