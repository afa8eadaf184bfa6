"""The one module that runs git: plumbing only, and never through the user's index or work tree."""

import os
import re
import subprocess
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from okf_tools import git_formats as formats
from okf_tools.errors import BadInput, BranchMoved, EnvironmentFailed, GitFailed
from okf_tools.git_formats import Commit, Difference, Edits, Entry, Move

if TYPE_CHECKING:
    from okf_tools.moves import WritersLock

__all__ = ["Commit", "Difference", "Edits", "Entry", "Move", "Repo"]

# Git syncs neither objects nor refs to disk unless told to, and a replace ref would let one
# object pose as another.
_GIT = ("git", "--no-replace-objects", "-c", "core.fsync=committed,reference")
_NOBODY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Sluice"), ("EMAIL", "sluice@localhost"))
}
# Git sets these for a hook or an alias. They describe the current folder's repository alone.
_LOCATING = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "COMMON_DIR", "WORK_TREE", "INDEX_FILE", "PREFIX"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "QUARANTINE_PATH"),
    )
)
_RAW = ("-r", "-z", "--no-renames", "--ignore-submodules=none")
_ATTEMPTS = 20
_PINNED = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?:")
"""A path in a commit that is named by its id, and so can never come to mean another object."""


def _unlocated() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCATING}


def _run(
    cwd: Path,
    args: Sequence[str],
    env: Mapping[str, str],
    stdin: bytes = b"",
    ok: Sequence[int] = (0,),
    keeps: int | None = None,
) -> bytes:
    try:
        done = subprocess.run(
            [*_GIT, *args],
            cwd=cwd,
            input=stdin,
            capture_output=True,
            env=env,
            start_new_session=keeps is not None,
            pass_fds=[keeps] if keeps is not None and os.name == "posix" else [],
        )
    except FileNotFoundError as error:
        raise EnvironmentFailed(f"Cannot run git in {cwd}: {error}. Is git installed?") from error
    if done.returncode not in ok:
        name = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
        raise GitFailed(name, done.stderr.decode(errors="replace").strip())
    return done.stdout


def _unusable(folder: Path, error: GitFailed) -> BadInput:
    if "not a git repository (or any" not in error.stderr:
        return BadInput(f"Git cannot use {folder}: {error.stderr.removeprefix('fatal: ')}")
    return BadInput(
        f"{folder} is not in a bundle: it has no git repository. `cd` into a bundle, name one "
        "with `sluice -C DIR`, or make one with `sluice init DIR`."
    )


class Repo:
    """A git repository, bare or not. Safe to share between threads."""

    def __init__(self, path: str | Path = ".") -> None:
        """Open the repository that holds `path`."""
        self.root = Path(path).resolve()
        if not self.root.is_dir():
            raise BadInput(f"{path} is not a folder.")
        located = {name: os.environ[name] for name in _LOCATING if name in os.environ}
        self._located = located if located and self.root == Path.cwd() else {}
        query = (
            "--is-bare-repository",
            "--path-format=absolute",
            "--git-common-dir",
            "--show-cdup",
        )
        try:
            answer = self.run("rev-parse", *query, env={"LC_ALL": "C"})
        except GitFailed as error:
            raise _unusable(self.root, error) from None
        bare, common_dir, *up = os.fsdecode(answer).rstrip("\n").split("\n")
        self.bare = bare == "true"
        self.common_dir = Path(common_dir)
        self.root = self.root.joinpath(*up).resolve()
        self._reading = threading.Lock()
        self._ids: dict[str, str] = {}
        self._compared: dict[tuple[str | None, str], list[Difference]] = {}

    @classmethod
    def create(cls, path: Path, branch: str) -> Self:
        path.mkdir(parents=True, exist_ok=True)
        _run(path, ["init", "--quiet", f"--initial-branch={branch}"], _unlocated())
        return cls(path)

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: Sequence[int] = (0,),
    ) -> bytes:
        """Run git and return its output. `env` adds to the environment."""
        return _run(self.root, args, {**_unlocated(), **self._located, **(env or {})}, stdin, ok)

    def finish(self, *args: str) -> None:
        """Run git to its end even if this process is killed, keeping `lock` until then."""
        env = {**_unlocated(), **self._located, **self._identity, "LC_ALL": "C"}
        with self.lock:
            _run(self.root, args, env, keeps=self.lock.descriptor)

    def at(self, work_tree: Path) -> Self:
        """The same repository, and the same lock, from one of its work trees."""
        other = type(self)(work_tree)
        other._located, other.lock = {}, self.lock
        return other

    def text(self, *args: str, ok: Sequence[int] = (0,)) -> str:
        return os.fsdecode(self.run(*args, ok=ok)).rstrip("\n")

    def config(self, key: str) -> str | None:
        return self.text("config", "--get", key, ok=(0, 1)) or None

    def path(self, name: str) -> Path:
        """Where git keeps `name`, such as `hooks` or `index.lock`, for this work tree."""
        return Path(self.text("rev-parse", "--path-format=absolute", "--git-path", name))

    @property
    def shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    def identity(self) -> str:
        """The address that a commit made now would have as its author."""
        return formats.address(os.fsdecode(self.run("var", "GIT_AUTHOR_IDENT", env=self._identity)))

    # Reading

    def resolve(self, rev: str) -> str | None:
        """The commit that `rev` names, if any."""
        query = ("--verify", "--quiet", "--end-of-options", f"{rev}^{{commit}}")
        return self.text("rev-parse", *query, ok=(0, 1, 128)) or None

    def tip(self, branch: str) -> str | None:
        return self.resolve(f"refs/heads/{branch}")

    def is_ancestor(self, old: str, new: str) -> bool:
        return not self.run("rev-list", "--max-count=1", old, f"^{new}", "--")

    def tree(self, rev: str, *folders: str) -> dict[str, Entry]:
        """Every file of a commit or tree, or only those under `folders`."""
        listing = self.run("ls-tree", "-rz", "--full-tree", rev, "--", *folders)
        return {path: Entry(mode, oid) for (mode, _, oid), path in formats.records(listing)}

    def index(self) -> dict[str, Entry]:
        """What the next commit would hold. Honours GIT_INDEX_FILE, which `commit -a` sets."""
        listing = self.run("ls-files", "--stage", "-z")
        return {path: Entry(mode, oid) for (mode, oid, _), path in formats.records(listing)}

    def differences(self, old: str, new: str) -> list[Difference]:
        if (old, new) in self._compared:
            return list(self._compared[old, new])
        return formats.differences(self.run("diff-tree", *_RAW, old, new))[0]

    def changes(
        self, pairs: Sequence[tuple[str | None, str]], *folders: str
    ) -> list[list[Difference]]:
        """The differences of many pairs of commit ids, old then new, from one process.

        `differences` answers from the latest such call, so a walk of history starts git once.
        """
        lines = "".join(f"{new} {old or ''}".rstrip() + "\n" for old, new in pairs).encode()
        query = ("diff-tree", "--stdin", "--always", "--root", *_RAW, "--")
        tops = [f":(top){folder}" for folder in folders]
        found = formats.differences(self.run(*query, *tops, stdin=lines))[1:] if pairs else []
        if not folders:
            self._compared = dict(zip(pairs, found, strict=True))
        return found

    def first_parents(self, tip: str, since: str | None = None) -> list[Commit]:
        """The first-parent line up to `tip`, oldest first, without what `since` can reach."""
        beyond = [f"^{since}"] if since else []
        ids = self.text("rev-list", "--first-parent", "--reverse", tip, *beyond, "--").split()
        return self.read_commits(ids)

    def read_commits(self, ids: Sequence[str]) -> list[Commit]:
        return list(map(formats.commit, ids, self.read_many(ids), strict=True))

    def read_commit(self, oid: str) -> Commit:
        """As it is stored, whatever grafts or a shallow clone say of its parents."""
        data = self.read(oid)
        if data is None:
            raise GitFailed("cat-file", f"commit {oid} is missing; fetch it, or run `git fsck`")
        return formats.commit(oid, data)

    def read(self, name: str) -> bytes | None:
        """The bytes of an object, named by its id or as `commit:path`. None if there is none."""
        return self._ask(b"contents", name)[1]

    def id_of(self, name: str) -> str | None:
        """The id of the object that `commit:path` names. None if there is none."""
        found = self._ids.get(name) or self._ask(b"info", name)[0]
        if found and _PINNED.match(name):
            self._ids[name] = found
        return found

    def _ask(self, what: bytes, name: str) -> tuple[str | None, bytes | None]:
        if "\n" in name:
            return None, None
        with self._reading:
            ask, answer = self._reader.stdin, self._reader.stdout
            assert ask is not None
            assert answer is not None
            ask.write(b"%s %s\n" % (what, os.fsencode(name)))
            ask.flush()
            header = answer.readline().split()
            if not header:
                raise GitFailed(
                    "cat-file",
                    f"it stopped while reading {name}. It needs git 2.38 and sound objects",
                )
            if not header[-1].isdigit():
                return None, None
            data = None
            if what == b"contents":
                data = answer.read(int(header[-1]))
                answer.read(1)
            return header[0].decode(), data

    def read_many(self, ids: Iterable[str]) -> Iterator[bytes]:
        """The bytes of each object in turn. Faster than `read` for hundreds."""
        names = "".join(f"{oid}\n" for oid in ids).encode()
        batch = self.run("cat-file", "--batch", "--buffer", stdin=names) if names else b""
        yield from formats.objects(batch)

    @cached_property
    def _reader(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        command = [*_GIT, "cat-file", "--batch-command"]
        env = {**_unlocated(), **self._located}
        process = subprocess.Popen(command, cwd=self.root, env=env, stdin=pipe, stdout=pipe)
        weakref.finalize(self, process.communicate)
        return process

    # Writing

    @cached_property
    def lock(self) -> WritersLock:
        from okf_tools.moves import WritersLock

        return WritersLock(self)

    def write_tree(self, base: str | None, edits: Edits) -> str:
        """Store the tree of commit `base` with `edits` applied. No ref moves."""
        # fast-import rewrites only the trees that change, in one process.
        script = formats.tree_script(base, edits)
        answer = self.run("fast-import", "--quiet", "--done", stdin=script).split()
        return self.text("mktree") if answer[0] == b"missing" else answer[2].decode()

    def commit(self, tree: str, parents: Sequence[str], message: str, *, sign: bool = False) -> str:
        """Store a commit. No ref moves."""
        flags = [flag for parent in parents for flag in ("-p", parent)] + ["-S"] * sign
        stdin = f"{message.rstrip()}\n".encode()
        try:
            made = self.run("commit-tree", tree, *flags, stdin=stdin, env=self._identity)
        except GitFailed as error:
            if not sign:
                raise
            raise EnvironmentFailed(
                f"Git could not sign the commit ({error.stderr}). To sign with SSH, set "
                "gpg.format to ssh and user.signingkey to your key."
            ) from None
        return made.decode().strip()

    @cached_property
    def _identity(self) -> Mapping[str, str]:
        known = all(self.run("var", f"GIT_{r}_IDENT", ok=(0, 128)) for r in ("AUTHOR", "COMMITTER"))
        return {} if known else _NOBODY

    def checked_out_at(self, branch: str) -> Path | None:
        """The work tree that has `branch` checked out, if any."""
        for record in self.text("worktree", "list", "--porcelain", "-z").split("\0\0"):
            fields = record.split("\0")
            if f"branch refs/heads/{branch}" in fields:
                work_tree = Path(fields[0].removeprefix("worktree "))
                return work_tree if work_tree.is_dir() else None
        return None

    def move(self, branch: str, new: str, old: str | None) -> None:
        """Move `branch` from `old` to its descendant `new`, or raise BranchMoved."""
        self.move_all([Move(branch, new, old)])

    def move_all(self, moves: Iterable[Move]) -> None:
        """Make the moves in order. Uncommitted work in the way of any stops them all."""
        from okf_tools.moves import make

        with self.lock:
            make(self, [move for move in moves if move.new != move.old])

    def append(
        self,
        branch: str,
        message: str,
        edits: Edits | Callable[[str | None], Edits],
        *,
        sign: bool = False,
    ) -> str:
        """Commit `edits` on top of `branch` and return its tip. No change makes no commit.

        Edits that depend on what the branch holds are given as a function of its tip, which is
        called again if another writer gets there first.
        """
        with self.lock:
            for _ in range(_ATTEMPTS):
                old = self.tip(branch)
                tree = self.write_tree(old, edits(old) if callable(edits) else edits)
                if old and tree == self.text("rev-parse", f"{old}^{{tree}}"):
                    return old
                new = self.commit(tree, [old] if old else [], message, sign=sign)
                try:
                    self.move(branch, new, old)
                except BranchMoved:
                    continue
                return new
        raise BranchMoved(f"{branch} kept moving through {_ATTEMPTS} attempts. Try again.")
