"""Check a bundle against the version of OKF that it declares."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from okf_tools import trust
from okf_tools.bundle import Bundle, Snapshot
from okf_tools.check.findings import ERROR, OFF, Finding, added, in_order
from okf_tools.check.page import Page, kind_of
from okf_tools.check.survey import Survey
from okf_tools.check.table import BUNDLE_RULES, FILE_RULES, BundleRule
from okf_tools.concepts import INDEX
from okf_tools.git import Difference, Repo
from okf_tools.renames import renames

__all__ = ["Finding", "check", "new_errors", "survey"]


def survey(
    bundle: Bundle,
    *,
    unindexed: Collection[str] = (),
    now: datetime | None = None,
    cached: bool = True,
) -> Survey:
    """Read a bundle. The folders in `unindexed` need no index, and without `now` nothing ages."""
    from okf_tools.check.summaries import summaries

    version = trust.version_of(bundle.read(INDEX))
    return Survey(bundle, version, summaries(bundle, version, cached=cached), unindexed, now)


def check(
    found: Survey, severities: Mapping[str, str] = {}, more: Iterable[BundleRule] = ()
) -> list[Finding]:
    """Every finding, by path and line. `severities` maps rule names to error, warning or off."""
    level = {rule.name: rule.severity(found.version, severities) for rule in FILE_RULES}
    findings = [
        Finding(name, level[name], path, line, message)
        for path, summary in found.files.items()
        for name, line, message in summary.problems
        if level[name] != OFF
    ]
    for rule in (*BUNDLE_RULES, *more):
        if (severity := rule.severity(found.version, severities)) != OFF:
            findings += (Finding(rule.name, severity, *place) for place in rule.find(found))
    return in_order(findings)


def new_errors(
    repo: Repo,
    old: str | None,
    new: str,
    severities: Mapping[str, str],
    *,
    unindexed: Collection[str] = (),
    changes: Collection[Difference] | None = None,
) -> list[Finding]:
    """The errors that the step from one commit or tree to another adds.

    Only the files that changed are read, unless the step changes the OKF version or `severities`
    makes an error of a rule that looks across files. No clock and no cache has a say.
    A caller that has the step's `changes` saves a run of git by passing them.
    """
    if old and not any(severities.get(rule.name) == ERROR for rule in BUNDLE_RULES):
        changes = repo.differences(old, new) if changes is None else changes
        before, after = Snapshot.differing(repo, changes)
        if not any(path.endswith(".md") for path in (*before.paths, *after.paths)):
            return []
        version = trust.version_of(repo.read(f"{new}:{INDEX}"))
        same_index = INDEX not in before.paths and INDEX not in after.paths
        if same_index or version == trust.version_of(before.read(INDEX)):
            errors = _file_errors(after, version, severities)
            had = _file_errors(before, version, severities) if errors else []
            return added(had, errors, renames(before, after) if had else {})

    def errors_in(bundle: Bundle) -> list[Finding]:
        findings = check(survey(bundle, unindexed=unindexed, cached=False), severities)
        return [finding for finding in findings if finding.severity == ERROR]

    errors = errors_in(after := Snapshot(repo, repo.tree(new)))
    if not old or not errors:
        return errors
    before = Snapshot(repo, repo.tree(old))
    return added(errors_in(before), errors, renames(before, after))


def _file_errors(bundle: Bundle, version: str, severities: Mapping[str, str]) -> list[Finding]:
    rules = [rule for rule in FILE_RULES if rule.severity(version, severities) == ERROR]
    findings = []
    for path in bundle.paths:
        if path.endswith(".md"):
            page = Page(bundle.read(path) or b"", kind_of(path), version)
            findings += [Finding(r.name, ERROR, path, *at) for r in rules for at in r.find(page)]
    return in_order(findings)
