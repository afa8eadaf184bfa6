"""A bundle with one run to review, and the things that people do in a clone of it."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchmarks import small_road
from okf_tools.git import Repo
from sluice_gate.gate import judge_move

ENGINEER, EXPERT, PERSONA = "engineer@example.org", "expert@example.org", "expert-reviewer"
POLICY = f"""\
maintainers = ["{ENGINEER}"]
reviewers = ["{ENGINEER}", "{EXPERT}"]
personas = ["{PERSONA}"]
"""
UNHOOKED = ("-c", "core.hooksPath=/dev/null")
PAGE = "---\ntype: Note\n---\n\nThe cut is in clay.\n"


def filled(text, decision="approved", reviewer=ENGINEER, why="The ground allows it.", **fields):
    """A draft as an expert would leave it in an editor."""
    for key, value in {"decision": decision, "reviewer": reviewer, **fields}.items():
        text = re.sub(rf"(?m)^{key}:.*$", f"{key}: {value}", text, count=1)
    return f"{text}{why}\n"


@dataclass
class Clone:
    root: Path
    ids: list[str]
    """Of run r1's proposals, on lines 1, 2 and 3."""
    run_sluice: object
    run_git: object

    def __post_init__(self):
        self.repo = Repo(self.root)

    def sluice(self, *args, code=0):
        return self.run_sluice(self.root, *args, code=code)

    def git(self, *args, code=0):
        return self.run_git(self.root, *args, code=code)

    def at(self, root):
        return Clone(root, self.ids, self.run_sluice, self.run_git)

    def copy(self, root):
        return self.at(shutil.copytree(self.root, root, symlinks=True))

    def unhooked(self):
        """For a test of something other than the local hooks, which take most of the time."""
        shutil.rmtree(self.repo.path("hooks"))
        return self

    def clone(self, name, *flags):
        self.run_git(self.root.parent, "clone", "-q", *flags, self.root.as_uri(), name)
        return self.at(self.root.parent / name)

    def serve(self, guarded=True):
        """A bare copy that is this clone's origin."""
        server = self.clone("server.git", "--bare")
        if guarded:
            server.sluice("hooks", "install", "--server")
        self.git("remote", "add", "origin", server.root)
        self.git("fetch", "-q")
        return server

    def run(self, run, *lines, likely=10):
        mandate = small_road.mandate(self.root.parent / "mandate.toml", *lines, likely=likely)
        return self.sluice("run", "--mandate", mandate, "--run-id", run, "--json").json

    def tip(self, branch="wiki"):
        return self.repo.tip(branch)

    def refs(self):
        return self.repo.text("for-each-ref", "refs/heads")

    def path(self, n=0):
        return f"verdicts/{self.ids[n]}.md"

    def show(self, path, rev="wiki"):
        data = self.repo.read(f"{rev}:{path}")
        return data and data.decode()

    def verdict(self, n=0, *args, **fields):
        return filled(self.show(self.path(n), "review/r1"), *args, **fields)

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def commit(self, files, *flags, code=0):
        for path, text in files.items():
            self.write(path, text)
        self.git("add", "--", *files)
        return self.git(*flags, "commit", "-qm", "Edit", code=code)

    def built(self, files, on="wiki", also=()):
        """A commit that no hook has seen, and that no branch points to."""
        parent = self.repo.resolve(on)
        edits = {path: text and text.encode() for path, text in files.items()}
        return self.repo.commit(self.repo.write_tree(parent, edits), [parent, *also], "Built")

    def force(self, branch, commit):
        self.git(*UNHOOKED, "update-ref", f"refs/heads/{branch}", commit)
        if self.repo.checked_out_at(branch):
            self.git(*UNHOOKED, "reset", "-q", "--hard")

    def broken(self, new, old="wiki"):
        """The rules that a move of the wiki breaks."""
        return [found.rule for found in judge_move(self.repo, self.repo.resolve(old), new)]

    def decide(self, n, decision="approved", *flags, why="The ground allows it.", code=0):
        return self.sluice("decide", self.ids[n], decision, "--rationale", why, *flags, code=code)

    def decide_all(self):
        """Two approvals and a rejection."""
        for n, decision in enumerate(("approved", "approved", "rejected")):
            self.decide(n, decision)

    def new_key(self, name):
        path = self.root.parent / name
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path.with_suffix(".pub").read_text().strip()

    def sign_as(self, name):
        key = self.root.parent / name
        for setting in (("gpg.format", "ssh"), ("commit.gpgsign", "1"), ("user.signingkey", key)):
            self.git("config", *setting)


_MADE = {}


@pytest.fixture
def road(tmp_path, tmp_path_factory, sluice, git):
    """On `wiki`, with hooks, and with three pending drafts on `review/r1`."""
    if not _MADE:
        root = tmp_path_factory.mktemp("made") / "road"
        small_road.make(root)
        first = Clone(root, [], sluice, git)
        first.force("wiki", first.built({"sluice.toml": POLICY}))
        proposals = first.run("r1", 1, 2, 3)["proposals"]
        first.ids += [each["id"] for each in sorted(proposals, key=lambda each: each["approach"])]
        first.git(*UNHOOKED, "repack", "-adq")
        _MADE["road"] = first
    return _MADE["road"].copy(tmp_path / "road")
