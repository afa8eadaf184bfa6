"""The commands on a plain OKF bundle."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from sluice.wiki.checking import ALL_RULES

NOTE = "---\ntype: Note\n---\n"
FILES = {
    "index.md": '---\nokf_version: "0.2"\n---\n* [A](a.md)\n* [b](d/b.md)\n',
    "a.md": "---\ntype: Note\ntitle: A\nref: '1.10'\n---\n# Use\nSand: [b](d/b.md).\n# End\n",
    "d/b.md": NOTE + "An old fault: [x](never.md).\n",
}


@pytest.fixture
def root(repo, git):
    """A bundle in a subfolder of a repository."""
    root = repo.root / "kb"
    (root / "d").mkdir(parents=True)
    for path, text in FILES.items():
        (root / path).write_text(text)
    (repo.root / "README.md").write_text("Not part of the bundle.")
    git(repo.root, "add", ".")
    git(repo.root, "commit", "-m", "Start")
    return root


def rules(result):
    return [(finding["rule"], finding["path"]) for finding in result.json["findings"]]


def test_warnings_pass_and_errors_fail(sluice, root):
    assert sluice(root.parent, "check", "kb").out.splitlines() == [
        "kb/d/b.md:4: warning: `never.md` does not exist. "
        "Correct the link, or add the file. [broken-link]",
        "0 errors and 1 warning in 3 files (OKF 0.2).",
    ]
    (root / "a.md").write_text("No frontmatter")
    assert rules(sluice(root, "check", "a.md", "--json", code=1)) == [("missing-type", "a.md")]
    assert rules(sluice(root / "d", "check", "--json")) == [("broken-link", "d/b.md")]


def test_a_bad_file_that_is_staged_and_then_fixed_still_fails(sluice, root, git):
    (root / "a.md").write_text("---\ntype: a: b\n---\n")
    git(root, "add", "a.md")
    (root / "a.md").write_text(FILES["a.md"])
    staged = sluice(root, "check", "--staged", "--since", "HEAD", "--json", code=1)
    assert rules(staged) == [("bad-frontmatter", "a.md")]
    sluice(root, "check")
    sluice(root, "check", "--rev", "HEAD")


def test_since_shows_a_link_broken_by_a_deletion_and_no_old_fault(sluice, root):
    (root / "a.md").unlink()
    (root / "d/b.md").write_text(FILES["d/b.md"].replace("An old", "\n\nStill an old"))
    assert rules(sluice(root, "check", "--since", "HEAD", "--json")) == [
        ("broken-link", "index.md")
    ]


def test_files_that_git_ignores_are_not_checked(sluice, root):
    (root / "build").mkdir()
    (root / "build/README.md").write_text("Generated")
    sluice(root, "check", code=1)
    (root.parent / ".gitignore").write_text("build/\n")
    sluice(root, "check")


def test_fix_changes_the_index_alone(sluice, root, git):
    (root / "c.md").write_text(NOTE)
    assert sluice(root, "check", "--fix", "--json").json["fixed"] == ["index.md"]
    assert git(root, "status", "--short").out.split() == ["M", "index.md", "??", "c.md"]
    assert rules(sluice(root, "check", "--since", "HEAD", "--json")) == []


def test_sarif_and_github_name_files_from_the_top_of_the_repository(sluice, root):
    (root / "d/b.md").rename(root / "d/b, 100%.md")
    lines = sluice(root, "check", "d", "--format", "github").out.splitlines()
    assert lines[-1].startswith("::warning file=kb/d/b%2C 100%25.md,line=4,title=broken-link::`")
    (run,) = json.loads(sluice(root, "check", "d", "--format", "sarif").out)["runs"]
    assert run["results"][-1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "kb/d/b%2C%20100%25.md"},
        "region": {"startLine": 4},
    }
    assert {r["ruleId"] for r in run["results"]} <= {
        r["id"] for r in run["tool"]["driver"]["rules"]
    }


def test_a_plain_bundle_may_set_severities(sluice, root):
    (root / "sluice.toml").write_text('[check]\nbroken-link = "error"\norfan = "off"\n')
    result = sluice(root, "check", "--json", code=1)
    assert rules(result) == [("broken-link", "d/b.md"), ("unknown-rule", "sluice.toml")]
    assert "`orphan`" in result.json["findings"][1]["message"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("check --staged --rev HEAD", "only one"),
        ("check --json --format sarif", "contradicts"),
        ("check --since nothing", "not a commit"),
        ("diff HEAD nothing", "not a run, a revision or a folder"),
        ("show nothing", "no concept"),
        ("show a#nothing", "Its headings are: Use; End"),
        ("mv a.md ../a.md", "outside the bundle"),
    ],
)
def test_bad_usage_names_its_cause(sluice, root, args, cause):
    assert cause in sluice(root, *args.split(), code=2).err


def test_mv_then_diff_shows_a_rename_before_and_after_the_commit(sluice, root, git):
    sluice(root / "d", "mv", "b.md", "c.md", "--dry-run")
    assert sluice(root, "diff", "HEAD", ".").out == "No differences.\n"
    assert sluice(root / "d", "mv", "b.md", "c.md", "--json").json["rewritten"] == [
        "a.md",
        "index.md",
    ]
    uncommitted = sluice(root, "diff", "HEAD", ".", "--json").json
    git(root, "add", ".")
    git(root, "commit", "-m", "Move")
    assert sluice(root, "diff", "HEAD~", "HEAD", "--json").json == uncommitted
    assert "- **d/b.md → d/c.md**" in sluice(root, "diff", "@~", "@", "--format", "md").out


def test_search_show_and_graph(sluice, root):
    (hit,) = sluice(root / "d", "search", "sand", "--json").json["hits"]
    assert (hit["path"], hit["ref"], hit["title"]) == ("a.md", "1.10", "A")
    assert sluice(root, "show", "1.10#use", "--json").json["body"] == "# Use\nSand: [b](d/b.md)."
    assert sluice(root / "d", "show", "b.md").out.endswith("Linked from:\n  a.md  A\n")
    (root / "c.md").write_text("---\ntype: Note\ntitle: '\"] <b>'\nresource: a.md\n---\n")
    assert sluice(root, "graph", "c").out.splitlines() == [
        "flowchart LR",
        '  n0["A"]',
        '  n1["#34;#93; #60;b#62;"]',
        "  n1 --> n0",
    ]
    assert sluice(root, "graph", "--rev", "HEAD", "--json").json["edges"] == [
        {"from": "a.md", "to": "d/b.md"}
    ]


def test_the_manual_has_every_rule_with_its_description():
    manual = (Path(__file__).parents[2] / "docs" / "okf.md").read_text()
    for rule in ALL_RULES:
        assert f"| `{rule.name}` | {rule.usual}" in manual
        assert rule.description in manual


def test_a_plain_bundle_never_loads_pydantic(root):
    command = [sys.executable, "-X", "importtime", "-m", "sluice", "check"]
    imported = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stderr
    assert "okf_tools.check" in imported
    assert "pydantic" not in imported


def test_a_revision_is_compared_with_a_folder_at_that_folders_place(repo, sluice):
    page = b"---\ntype: Note\n---\n\nText.\n"
    repo.append("wiki", "Add", {"kb/a.md": page, "kb/b.md": page, "other.md": page})
    (repo.root / "kb" / "b.md").write_bytes(page + b"More.\n")
    found = sluice(repo.root, "diff", "HEAD", "kb", "--json").json
    assert [len(found[key]) for key in ("added", "removed", "renamed", "changed")] == [0, 0, 0, 1]
