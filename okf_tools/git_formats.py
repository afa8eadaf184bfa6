"""What git's plumbing reads and prints, as values. Nothing here starts git."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from okf_tools.errors import BadInput, GitFailed

Edits = Mapping[str, bytes | None]
"""New contents by path. None deletes the file."""

_ADDRESS = re.compile(r"<([^<>]*)>")
_TIME = re.compile(r"> (\d{1,11}) ")


class Entry(NamedTuple):
    """A file as a tree or the index lists it."""

    mode: str
    id: str


class Difference(NamedTuple):
    """One path that two trees disagree on. A side that lacks it is None."""

    path: str
    old: Entry | None
    new: Entry | None


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    author: str
    """The author's address."""
    time: int
    """When it was committed, in seconds since 1970."""
    message: str

    @property
    def parent(self) -> str | None:
        """The first."""
        return self.parents[0] if self.parents else None


class Move(NamedTuple):
    """A branch, where it goes, and where it must still be. `old` is None for a new branch."""

    branch: str
    new: str
    old: str | None


def address(identity: str) -> str:
    found = _ADDRESS.search(identity)
    return found[1] if found else ""


def commit(oid: str, data: bytes) -> Commit:
    header, _, message = data.decode(errors="replace").partition("\n\n")
    fields: dict[str, list[str]] = {"parent": [], "author": [], "committer": [], "tree": []}
    for name, _, value in (line.partition(" ") for line in header.split("\n")):
        fields.get(name, []).append(value)
    time = _TIME.search(" ".join(fields["committer"]))
    return Commit(
        oid,
        fields["tree"][0],
        tuple(fields["parent"]),
        address(" ".join(fields["author"])),
        int(time[1]) if time else 0,
        message,
    )


def records(listing: bytes) -> Iterator[tuple[list[str], str]]:
    for record in os.fsdecode(listing).split("\0")[:-1]:
        fields, _, path = record.partition("\t")
        yield fields.split(), path


def differences(listing: bytes) -> list[list[Difference]]:
    """Raw diff records. Each commit id among them starts a new list."""
    found: list[list[Difference]] = [[]]
    fields = iter(os.fsdecode(listing).split("\0")[:-1])
    for header in fields:
        if not header.startswith(":"):
            found.append([])
            continue
        old_mode, new_mode, old_id, new_id, status = header[1:].split()
        before = None if status == "A" else Entry(old_mode, old_id)
        after = None if status == "D" else Entry(new_mode, new_id)
        found[-1].append(Difference(next(fields), before, after))
    return found


def objects(batch: bytes) -> Iterator[bytes]:
    """The contents in an answer of `cat-file --batch`."""
    at = 0
    while at < len(batch):
        start = batch.index(b"\n", at) + 1
        size = batch[at:start].split()[-1]
        if not size.isdigit():
            raise GitFailed("cat-file", batch[at:start].decode().strip())
        yield batch[start : start + int(size)]
        at = start + int(size) + 1


def tree_script(base: str | None, edits: Edits) -> bytes:
    """Has fast-import store a tree and print its id. The closing reset drops the scratch commit."""
    script = [b"commit refs/okf/scratch\ncommitter <> 0 +0000\ndata 0\n"]
    if base:
        script.append(f"from {base}\n".encode())
    for path, data in edits.items():
        if data is None:
            script.append(b"D %s\n" % _quoted(path))
        else:
            script += [b"M 100644 inline %s\ndata %d\n" % (_quoted(path), len(data)), data, b"\n"]
    return b"".join([*script, b'ls ""\nreset refs/okf/scratch\ndone\n'])


def _quoted(path: str) -> bytes:
    # fast-import would store these, and every later checkout would refuse the tree.
    if {"", ".", "..", ".git"} & set(path.lower().split("/")) or "\0" in path:
        raise BadInput(f"{path!r} cannot be a path in a git repository.")
    escaped = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return os.fsencode(f'"{escaped}"')
