import os
from collections import Counter
from datetime import UTC, datetime

import pytest

from okf_tools.bundle import Folder
from okf_tools.check import check, survey
from okf_tools.check.table import BUNDLE_RULES, FILE_RULES
from okf_tools.concepts import MAX_BYTES

NOW = datetime(2026, 6, 1, tzinfo=UTC)
AT = "at: 2026-01-02T00:00:00Z"
COMPUTED = "---\ntype: Attested Computation\nruntime: sql\n"


def note(fields="", body=""):
    return f"---\ntype: Note\n{fields}\n---\n{body}"


# Each is the rule, its line, and the file that breaks it. A body starts on line 5.
CASES = [
    ("not-utf8", 5, note(body="Béton").encode("cp1252")),
    ("not-utf8", 1, note().encode("utf-16")),
    ("bad-frontmatter", 3, note("description: a: b")),
    ("bad-frontmatter", 1, "---\ntype: Note\n"),
    ("duplicate-key", 3, note("type: Other")),
    ("missing-type", 1, "# No frontmatter"),
    ("missing-type", 3, "---\ntitle: A\ntype: ''\n---\n"),
    ("missing-type", 2, "---\ntype: [a]\n---\n"),
    ("index-frontmatter", 1, {"sub/index.md": note()}),
    ("log-frontmatter", 1, {"log.md": note()}),
    ("bad-log-date", 2, {"log.md": "# Log\n## 22 May 2026"}),
    ("log-order", 2, {"log.md": "## 2026-01-01\n## 2026-01-02"}),
    ("unknown-version", 2, {"index.md": "---\nokf_version: 0.9\n---\n[a](a.md)"}),
    ("undefined-reference", 5, note(body="See [this][nowhere].")),
    ("undefined-footnote", 5, note(body="A claim.[^my_source]")),
    ("bad-field", 3, note("title: [Draft]")),
    ("bad-field", 3, note("tags: a, b")),
    ("bad-timestamp", 3, note("stale_after: 2026-02-30")),
    ("bad-timestamp", 3, note("timestamp: yesterday")),
    ("bad-timestamp", 5, note("generated:\n  by: a/1\n  at: 2026-01-01T10:00:00")),
    ("bad-timestamp", 3, note("usage_window: {from: 2026-01-01, to: soon}")),
    ("bad-actor", 3, note(f"verified: {{by: Ada, {AT}}}")),
    ("bad-trust", 4, note("verified:\n  - by: human:ada")),
    ("bad-trust", 3, note("generated: today")),
    (
        "outdated-verification",
        3,
        note(f"verified: {{by: a/1, at: 2026-01-01}}\ngenerated: {{by: a/1, {AT}}}"),
    ),
    ("bad-status", 3, note("status: final")),
    ("bad-status", 3, note("superseded_by: a.md")),
    ("bad-source", 3, note("sources: [{title: A}]")),
    ("bad-source", 5, note("sources:\n- {id: a, resource: x}\n- {id: a, resource: y}")),
    ("unknown-source", 5, note("sources: [{id: a, resource: x}]", "Claim.[^b]\n\n[^b]: B")),
    ("bad-computation", 2, f"{COMPUTED}---\n# Computation\n# Other\n```\nx\n```"),
    ("bad-computation", 4, f"{COMPUTED}parameters: [{{name: y}}]\ncomputation: a.md\n---\n"),
    ("bad-computation", 7, f"{COMPUTED}computation: a.md\n---\n# Computation\n```\nx\n```"),
    ("broken-link", 5, note(body="![x](gone.png)")),
    ("broken-link", 5, note(body="[x][r]\n\n[r]: /gone.md")),
    ("broken-link", 5, note(body="[x](A.md)")),
    ("broken-anchor", 6, note(body="# Here\n[x](#there)")),
    ("broken-anchor", 5, note(body="[x](index.md#there)")),
    ("broken-path", 5, note("sources:\n- id: a\n  resource: policies/gone.md")),
    ("outside-root", 5, note(body="[x](../../etc/passwd)")),
    ("outside-root", 3, note("resource: ../secret.md")),
    ("case-collision", 1, {"x.png": "", "X.png": ""}),
    ("stale", 3, note("stale_after: 2026-06-01")),
    ("orphan", 1, {"index.md": None}),
    ("index-drift", 1, {"a.md": note(body="[b](b.md)"), "b.md": note()}),
    ("index-drift", 1, {"a.md": note("description: New"), "index.md": "* [a](a.md) - Old"}),
]

CLEAN = [
    "\ufeff" + note("content: x", "# A\n[x](#a)").replace("\n", "\r\n"),
    note(f"generated: {{by: a/1, {AT}}}\nverified: {{by: 'human:b', at: '2026-01-02'}}"),
    note("stale_after: 2026-06-01T00:00:01Z\ntags: []\nsources:"),
    note(body="`[x](gone.md)`\n\n    [x](gone.md)\n\nrows[i][j] `[^a-z]` \\[^b]"),
    note(body="[x](/) [m](mailto:a@example.org) <a@example.org> [h](.github/x.yml) [e]()"),
    note(body='<a id="Own"></a>\n\n# Größe\n[x](#own) [y](a.md#gr%C3%B6%C3%9Fe) [z](#top)'),
    note("sources: [{id: q, resource: all queries of 2026/27}]", "Claim.[^q]\n\n[^q]: Q"),
    f"{COMPUTED}---\n# Computation\n\n    SELECT 1\n",
    {
        "a.md": note(body="[x](d/b%20c.md) [d](d/)"),
        "d/b c.md": note(body="[a](/a.md)"),
        "index.md": "[a](a.md) [d](d)",
    },
]


@pytest.fixture
def found(write):
    def found(case, version="0.2", **severities):
        files = {"index.md": f"---\nokf_version: '{version}'\n---\n[a](a.md)", "a.md": note()}
        files |= case if isinstance(case, dict) else {"a.md": case}
        bundle = write({path: text for path, text in files.items() if text is not None})
        return check(survey(bundle, now=NOW, cached=False), severities)

    return found


@pytest.mark.parametrize(("rule", "line", "case"), CASES, ids=[case[0] for case in CASES])
def test_a_fault_gets_one_finding_with_its_rule_and_line(found, rule, line, case):
    assert [(finding.rule, finding.line) for finding in found(case)] == [(rule, line)]


@pytest.mark.parametrize("case", CLEAN, ids=range(len(CLEAN)))
def test_files_as_people_write_them_are_clean(found, case):
    assert found(case) == []


def test_every_rule_has_a_case():
    tested = {case[0] for case in CASES} | {"too-large", "symlink"}
    assert {rule.name for rule in (*FILE_RULES, *BUNDLE_RULES)} == tested


def test_the_declared_version_decides(found):
    assert [f.severity for f in found("# Read me", "0.2")] == ["error"]
    assert [f.severity for f in found("# Read me", "0.3")] == ["warning"]
    assert found(note("status: final\nstale_after: soon"), "0.1") == []
    from_root = {"d/b.md": note("resource: a.md"), "index.md": "[a](a.md) [d](d/)"}
    assert found(from_root) == []
    from_root["index.md"] = "---\nokf_version: 0.3\n---\n" + from_root["index.md"]
    assert [finding.rule for finding in found(from_root)] == ["broken-path"]


def test_severities_raise_lower_and_silence(found):
    case = "[x](gone.md) [y](#z)"
    levels = {"missing-type": "warning", "broken-link": "error", "broken-anchor": "off"}
    assert {f.rule: f.severity for f in found(case, **levels)} == {
        "missing-type": "warning",
        "broken-link": "error",
    }


def test_a_huge_file_and_a_symlink_are_reported_and_never_read(write, tmp_path):
    (tmp_path / "secret.md").write_text("---\nnot: [valid")
    root = write({"huge.md": ""}).root
    os.truncate(root / "huge.md", MAX_BYTES * 100)
    (root / "link.md").symlink_to(tmp_path / "secret.md")
    (root / "loop").symlink_to(root)
    assert [(f.path, f.rule) for f in check(survey(Folder(root)))] == [
        ("huge.md", "too-large"),
        ("link.md", "symlink"),
        ("loop", "symlink"),
    ]


def test_unindexed_folders_are_neither_orphans_nor_drift(write):
    bundle = write({"index.md": "# Empty", "drafts/a.md": note()})
    assert {finding.rule for finding in check(survey(bundle))} == {"orphan", "index-drift"}
    assert check(survey(bundle, unindexed=["drafts"])) == []


def test_googles_bundles_have_no_error(real_bundles):
    for name in ("acme_retail", "crypto_bitcoin", "ga4", "stackoverflow"):
        findings = check(survey(Folder(real_bundles / name)))
        assert not [f for f in findings if f.severity == "error" or f.rule == "index-drift"]


def test_databricks_has_its_known_faults(real_bundles):
    counts = Counter(finding.rule for finding in check(survey(Folder(real_bundles / "new"))))
    assert (counts["missing-type"], counts["broken-link"]) == (556, 67)
