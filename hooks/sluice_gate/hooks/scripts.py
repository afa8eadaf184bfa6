"""The shell scripts that git runs, and how they are put in place."""

import os
import shlex
import sys
from pathlib import Path

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice_gate.layout import WIKI

LOCAL = ("pre-commit", "pre-merge-commit", "reference-transaction")
SERVER = ("pre-receive",)
PASSED = "sluice-passed"
"""In git's folder: the tree, the parents and the tip of `wiki` that pre-commit last let through."""

_MARK = "# Sluice's gate. `sluice hooks install` rewrites this file."
_KEPT = ".before-sluice"
_SWITCH = "sluice.hooks"

_SCRIPT = """\
#!/bin/sh
{mark}
python={python}
{read}
# A hook that was here first still runs.
if [ -x "$0{kept}" ]; then
    {feed}"$0{kept}" "$@" || exit
fi
{filter}
if [ ! -x "$python" ]; then
    echo "sluice: $python is gone. Run: sluice hooks install" >&2
    exit 1
fi
# The flags keep the bundle's own files and PYTHONPATH out of the gate's imports.
{feed}"$python" -E -P -m sluice_gate.hooks {name}
"""
_READ_AND_FILTER = f"""\
updates= moves=
while read -r old new ref; do
    updates="$updates$old $new $ref
"
    if [ "$ref" = refs/heads/{WIKI} ]; then
        # Two zero ids are a deletion. Any other equal pair is no move.
        case $new in *[!0]*) [ "$old" = "$new" ] || moves=$new ;; *) moves=$new ;; esac
    fi
done"""
_READS = {"reference-transaction": _READ_AND_FILTER, "pre-receive": "updates=$(cat)'\n'"}
_UNJUDGED_MOVES_ONLY = f"""\
[ "$1" = prepared ] && [ -n "$moves" ] || exit 0

# The gate need not run twice for one commit.
passed=$(cat "$(git rev-parse --git-path {PASSED})" 2>/dev/null) &&
    made=$(git rev-parse "$moves^{{tree}}" "$moves^@" refs/heads/{WIKI} 2>/dev/null) &&
    [ "$made" = "$passed" ] && exit 0
"""
_FILTERS = {"reference-transaction": _UNJUDGED_MOVES_ONLY}


def install(repo: Repo, server: bool = False) -> list[Path]:
    """Write the hooks, and keep any that were there. Returns their paths."""
    server = server or repo.bare
    folder = repo.path("hooks")
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"core.hooksPath is {folder}, which switches hooks off. Unset it.")
    folder.mkdir(parents=True, exist_ok=True)
    written = [_write(repo, _place(folder, name), name) for name in (SERVER if server else LOCAL)]
    if _is_shared(repo, folder):
        repo.run("config", _SWITCH, "true")
    if server and repo.bare and not repo.resolve("HEAD"):
        repo.run("symbolic-ref", "HEAD", f"refs/heads/{WIKI}")
    return written


def fault(repo: Repo, name: str) -> str | None:
    """Why the hook would not judge anything, if it would not."""
    folder = repo.path("hooks")
    hook = _place(folder, name)
    if not _is_ours(hook):
        return f"is not Sluice's in {folder}" if hook.exists() else f"is missing from {folder}"
    if not os.access(hook, os.X_OK):
        return "is not executable, so git skips it"
    if _is_shared(repo, folder) and not repo.config(_SWITCH):
        return "is not switched on for this repository"
    text = hook.read_text(errors="replace")
    python = "".join(shlex.split(text.partition("\npython=")[2].partition("\n")[0]))
    if not os.access(python, os.X_OK):
        return f"runs {python}, which is gone"
    return (
        None if text == _script(repo, folder, name, python) else "has been edited, or is outdated"
    )


def _place(folder: Path, name: str) -> Path:
    """`pre-commit install` moves a hook aside, and goes on running it from there."""
    aside = folder / f"{name}.legacy"
    return aside if _is_ours(aside) and (folder / name).exists() else folder / name


def _is_ours(hook: Path) -> bool:
    return hook.is_file() and _MARK.encode() in hook.read_bytes()


def _is_shared(repo: Repo, folder: Path) -> bool:
    """With core.hooksPath, one folder may serve repositories that are not bundles."""
    return not folder.is_relative_to(repo.common_dir)


def _script(repo: Repo, folder: Path, name: str, python: str) -> str:
    switch = f"git config {_SWITCH} >/dev/null || exit 0\n" if _is_shared(repo, folder) else ""
    return _SCRIPT.format(
        mark=_MARK,
        kept=_KEPT,
        name=name,
        python=shlex.quote(python),
        read=_READS.get(name, ""),
        feed='printf %s "$updates" | ' if name in _READS else "",
        filter=_FILTERS.get(name, "") + switch,
    )


def _write(repo: Repo, hook: Path, name: str) -> Path:
    if os.path.lexists(hook) and not _is_ours(hook):
        kept = hook.with_name(hook.name + _KEPT)
        if os.path.lexists(kept):
            raise BadInput(f"Both {hook} and {kept} are someone else's. Merge them into {kept}.")
        hook.rename(kept)
    # Git may run the hook at any moment, so it is never half written.
    draft = hook.with_name(f".{name}.{os.getpid()}")
    draft.write_text(_script(repo, hook.parent, name, sys.executable), newline="\n")
    draft.chmod(0o755)
    return draft.replace(hook)
