"""Makes a new bundle: both branches, the starter methods and the hooks."""

from collections.abc import Mapping
from pathlib import Path

from okf_tools import frontmatter, indexes
from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.costs.money import Currency
from sluice.resources import SHARED
from sluice_gate import hooks, policy
from sluice_gate.layout import FORMAT, OUTPUT, POLICY, PROJECT, WIKI

_PROJECT = """\
---
type: Project
title: {title}
description: The terms on which this project's savings are valued.
format: {format}
id: {title}  # part of every proposal's id, so never change it
currency: {currency}
stage: design  # design, tender or awarded
owner_share: 100  # percent of a saving on the contract that the owner keeps
discount_rate: 3  # real, percent a year
study_period: 25  # years
---

Describe the project here: what is being built, where, and what must not change.
"""

_OUTPUT_README = b"""\
# Sluice's record

Runs, rejections and the ledger. Sluice appends to this branch, and nothing on it is ever changed.
"""


def init(
    folder: Path,
    currency: str = "USD",
    files: Mapping[str, bytes] | None = None,
    starter_methods: bool = True,
    terms: Mapping[str, object] | None = None,
) -> Repo:
    """`files` go into the first commit, over the starter ones. `terms` go into project.md."""
    code = Currency.of(currency).code
    if folder.exists() and (not folder.is_dir() or (folder / ".git").exists()):
        raise BadInput(f"{folder} is a file or a git repository already. Choose a new folder.")
    title = folder.resolve().name
    if not str(folder.resolve()).isprintable():
        raise BadInput(f"{str(folder)!a} has an unprintable character in its path. Choose another.")
    project = _PROJECT.format(title=frontmatter.inline(title), format=FORMAT, currency=code)
    for key, value in (terms or {}).items():
        project = frontmatter.set_value(project, key, value)
    methods = sorted((SHARED / "methods").glob("*.md")) if starter_methods else []
    starter = {
        "index.md": frontmatter.compose({"okf_version": "0.2"}, "").encode(),
        PROJECT: project.encode(),
        ".gitattributes": b"* text=auto eol=lf\n",
        **{f"methods/{path.name}": path.read_bytes() for path in methods},
        **(files or {}),
    }
    if clash := next((path for path in (*starter, POLICY) if (folder / path).exists()), None):
        raise BadInput(f"{folder / clash} is in the way. Move it, or choose a new folder.")

    repo = Repo.create(folder, WIKI)
    starter.setdefault(POLICY, policy.starter(repo))
    starter |= indexes.refreshed(Snapshot(repo, {}), starter)
    signed = policy.parse(starter[POLICY]).signed
    repo.append(OUTPUT, "Start the record", {"README.md": _OUTPUT_README})
    repo.append(WIKI, "Start the bundle", starter, sign=signed)
    hooks.install(repo)
    return repo
