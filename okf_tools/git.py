"""The one module that runs git: plumbing only, and never through the user's index or work tree."""

import os
import subprocess
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from okf_tools.errors import BadInput, BranchMoved, EnvironmentFailed, GitFailed, Refused

Edits = Mapping[str, bytes | None]
"""New contents by path. None deletes the file."""

# Git syncs neither objects nor refs to disk unless told to, and a replace ref would let one
# object pose as another.
_GIT = ("git", "--no-replace-objects", "-c", "core.fsync=committed,reference")
_NOBODY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Sluice"), ("EMAIL", "sluice@localhost"))
}
_ATTEMPTS = 20


class Entry(NamedTuple):
    """A file as a tree or the index lists it."""

    mode: str
    id: str


class Difference(NamedTuple):
    """One path that two trees disagree on. A side that lacks it is None."""

    path: str
    old: Entry | None
    new: Entry | None


def _run(
    cwd: Path,
    args: Sequence[str],
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: Sequence[int] = (0,),
) -> bytes:
    try:
        done = subprocess.run(
            [*_GIT, *args],
            cwd=cwd,
            input=stdin,
            capture_output=True,
            env={**os.environ, **env} if env else None,
        )
    except FileNotFoundError as error:
        raise EnvironmentFailed(f"Cannot run git in {cwd}: {error}. Is git installed?") from error
    if done.returncode not in ok:
        raise GitFailed(args[0], done.stderr.decode(errors="replace").strip())
    return done.stdout


class Repo:
    """A git repository, bare or not. Safe to share between threads."""

    def __init__(self, path: str | Path = ".") -> None:
        """Open the repository that holds `path`."""
        self.root = Path(path).resolve()
        if not self.root.is_dir():
            raise BadInput(f"{path} is not a folder.")
        query = (
            "--is-bare-repository",
            "--path-format=absolute",
            "--git-common-dir",
            "--show-cdup",
        )
        try:
            bare, common_dir, *up = self.text("rev-parse", *query).split("\n")
        except GitFailed as error:
            raise BadInput(
                f"{self.root} is not in a usable git repository: {error.stderr}"
            ) from None
        self.bare = bare == "true"
        self.common_dir = Path(common_dir)
        self.root = self.root.joinpath(*up).resolve()
        self._reading = threading.Lock()

    @classmethod
    def create(cls, path: Path, branch: str) -> Self:
        path.mkdir(parents=True, exist_ok=True)
        _run(path, ["init", "--quiet", f"--initial-branch={branch}"])
        return cls(path)

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: Sequence[int] = (0,),
    ) -> bytes:
        """Run git and return its output. `env` adds to the environment."""
        return _run(self.root, args, stdin, env, ok)

    def text(self, *args: str, ok: Sequence[int] = (0,)) -> str:
        return os.fsdecode(self.run(*args, ok=ok)).rstrip("\n")

    def config(self, key: str) -> str | None:
        return self.text("config", "--get", key, ok=(0, 1)) or None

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
        return {path: Entry(mode, oid) for (mode, _, oid), path in _records(listing)}

    def index(self) -> dict[str, Entry]:
        """What the next commit would hold. Honours GIT_INDEX_FILE, which `commit -a` sets."""
        listing = self.run("ls-files", "--stage", "-z")
        return {path: Entry(mode, oid) for (mode, oid, _), path in _records(listing)}

    def differences(self, old: str, new: str) -> list[Difference]:
        fields = os.fsdecode(self.run("diff-tree", "-rz", "--no-renames", old, new)).split("\0")
        found = []
        for header, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, new_mode, old_id, new_id, status = header[1:].split()
            before = None if status == "A" else Entry(old_mode, old_id)
            after = None if status == "D" else Entry(new_mode, new_id)
            found.append(Difference(path, before, after))
        return found

    def read(self, name: str) -> bytes | None:
        """The bytes of an object, named by its id or as `commit:path`. None if there is none."""
        if "\n" in name:
            return None
        with self._reading:
            ask, answer = self._reader.stdin, self._reader.stdout
            assert ask is not None
            assert answer is not None
            ask.write(os.fsencode(name) + b"\n")
            ask.flush()
            header = answer.readline()
            if not header:
                raise GitFailed("cat-file", f"it stopped while reading {name}; run `git fsck`")
            size = header.split()[-1]
            if not size.isdigit():
                return None
            data = answer.read(int(size))
            answer.read(1)
            return data

    def read_many(self, ids: Iterable[str]) -> Iterator[bytes]:
        """The bytes of each object in turn. Faster than `read` for hundreds."""
        names = "".join(f"{oid}\n" for oid in ids).encode()
        batch = self.run("cat-file", "--batch", "--buffer", stdin=names) if names else b""
        at = 0
        while at < len(batch):
            start = batch.index(b"\n", at) + 1
            size = batch[at:start].split()[-1]
            if not size.isdigit():
                raise GitFailed("cat-file", batch[at:start].decode().strip())
            yield batch[start : start + int(size)]
            at = start + int(size) + 1

    @cached_property
    def _reader(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        command = [*_GIT, "cat-file", "--batch"]
        process = subprocess.Popen(command, cwd=self.root, stdin=pipe, stdout=pipe)
        weakref.finalize(self, process.communicate)
        return process

    # Writing

    @cached_property
    def lock(self) -> AbstractContextManager[object]:
        """Makes writers take turns. Re-entrant, and freed by the system when its holder dies."""
        from filelock import FileLock

        return FileLock(self.common_dir / "okf-writer.flock")

    def write_tree(self, base: str | None, edits: Edits) -> str:
        """Store the tree of commit `base` with `edits` applied. No ref moves."""
        # fast-import rewrites only the trees that change, in one process. The closing reset
        # discards its scratch commit.
        script = [b"commit refs/okf/scratch\ncommitter <> 0 +0000\ndata 0\n"]
        if base:
            script.append(f"from {base}\n".encode())
        for path, data in edits.items():
            if data is None:
                script.append(b"D %s\n" % _quoted(path))
            else:
                script += [
                    b"M 100644 inline %s\ndata %d\n" % (_quoted(path), len(data)),
                    data,
                    b"\n",
                ]
        script.append(b'ls ""\nreset refs/okf/scratch\ndone\n')
        answer = self.run("fast-import", "--quiet", "--done", stdin=b"".join(script)).split()
        return self.text("mktree") if answer[0] == b"missing" else answer[2].decode()

    def commit(self, tree: str, parents: Sequence[str], message: str, *, sign: bool = False) -> str:
        """Store a commit. No ref moves."""
        flags = [flag for parent in parents for flag in ("-p", parent)] + ["-S"] * sign
        stdin = f"{message.rstrip()}\n".encode()
        return (
            self.run("commit-tree", tree, *flags, stdin=stdin, env=self._identity).decode().strip()
        )

    @cached_property
    def _identity(self) -> Mapping[str, str]:
        known = all(self.run("var", f"GIT_{r}_IDENT", ok=(0, 128)) for r in ("AUTHOR", "COMMITTER"))
        return {} if known else _NOBODY

    def checked_out_at(self, branch: str) -> Path | None:
        """The work tree that has `branch` checked out, if any."""
        for record in self.text("worktree", "list", "--porcelain", "-z").split("\0\0"):
            fields = record.split("\0")
            if f"branch refs/heads/{branch}" in fields:
                return Path(fields[0].removeprefix("worktree "))
        return None

    def move(self, branch: str, new: str, old: str | None) -> None:
        """Move `branch` from `old` to its descendant `new`, or raise BranchMoved."""
        with self.lock:
            try:
                if work_tree := self.checked_out_at(branch):
                    self._fast_forward(work_tree, branch, new, old)
                else:
                    self.run("update-ref", f"refs/heads/{branch}", new, old or "")
            except GitFailed:
                # A lost race and a stale lock print the same error; only the ref tells them apart.
                if self.tip(branch) != old:
                    raise BranchMoved(f"{branch} moved meanwhile. Try again.") from None
                raise

    def _fast_forward(self, work_tree: Path, branch: str, new: str, old: str | None) -> None:
        # After a bare update-ref, the user's next `commit -a` would silently undo the change.
        if self.tip(branch) != old:
            raise BranchMoved(f"{branch} moved meanwhile. Try again.")
        careful = ("--ff-only", "--no-autostash", "--no-overwrite-ignore", "--quiet")
        try:
            _run(work_tree, ["merge", *careful, new], env={"LC_ALL": "C", **self._identity})
        except GitFailed as error:
            if "aborted by hook" in error.stderr and old:
                # Git stages the incoming files before it asks the hook.
                _run(work_tree, ["read-tree", "-m", "-u", new, old])
                raise Refused(error.stderr) from None
            if "would be overwritten" in error.stderr:
                raise Refused(
                    f"{branch} is checked out in {work_tree} with uncommitted work in the way, "
                    f"so nothing was changed.\n{error.stderr}"
                ) from None
            raise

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


def _records(listing: bytes) -> Iterator[tuple[list[str], str]]:
    for record in os.fsdecode(listing).split("\0")[:-1]:
        fields, _, path = record.partition("\t")
        yield fields.split(), path


def _quoted(path: str) -> bytes:
    # fast-import would store these, and every later checkout would refuse the tree.
    if {"", ".", "..", ".git"} & set(path.lower().split("/")) or "\0" in path:
        raise BadInput(f"{path!r} cannot be a path in a git repository.")
    escaped = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return os.fsencode(f'"{escaped}"')
