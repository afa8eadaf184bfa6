"""`check` for any OKF bundle. One with a policy also gets its severities and Sluice's own rules."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from okf_tools.bundle import Bundle
from okf_tools.check import check, drift, formats, survey
from okf_tools.check.findings import ERROR, OFF, Finding, InBundle, Rule, added, shown
from okf_tools.check.survey import Survey
from okf_tools.check.table import BUNDLE_RULES, FILE_RULES, BundleRule
from okf_tools.errors import BadInput
from okf_tools.locating import Location
from okf_tools.renames import renames
from sluice.wiki import rules, settings
from sluice_gate.layout import POLICY


class Report(NamedTuple):
    location: Location
    version: str
    files: int
    findings: list[Finding]
    fixed: list[str]

    @property
    def errors(self) -> int:
        return sum(finding.severity == ERROR for finding in self.findings)

    def as_json(self) -> dict[str, object]:
        return {
            "findings": [finding._asdict() for finding in self.findings],
            "errors": self.errors,
            "warnings": len(self.findings) - self.errors,
            "files": self.files,
            "okf_version": self.version,
            "fixed": self.fixed,
        }

    def as_text(self) -> str:
        errors, warnings = self.errors, len(self.findings) - self.errors
        total = f"{_count(errors, 'error')} and {_count(warnings, 'warning')}"
        last = f"{total if self.findings else 'No findings'} in {_count(self.files, 'file')}"
        fixed = (f"Fixed {path}" for path in self.fixed)
        return "\n".join([*fixed, *map(str, self._from(None)), f"{last} (OKF {self.version})."])

    def as_github(self) -> str:
        return "\n".join(map(formats.github, self._from(self.location.top)))

    def as_sarif(self) -> dict[str, object]:
        return formats.sarif(self._from(self.location.top), ALL_RULES, "sluice")

    def _from(self, folder: Path | None) -> list[Finding]:
        """The findings with paths that can be opened from `folder`, or from the current one."""
        way = Path(os.path.relpath(self.location.root, folder or ".")).as_posix()
        prefix = "" if way == "." else f"{way}/"
        return [Finding(r, s, prefix + path, line, m) for r, s, path, line, m in self.findings]


def report(
    path: Path,
    *,
    rev: str | None = None,
    staged: bool = False,
    since: str | None = None,
    fix: bool = False,
) -> Report:
    """Check the bundle that holds `path`, and keep the findings at or below `path`."""
    location, now = Location(path), datetime.now(UTC)
    scope = location.inside(path)
    earlier = None if since is None else location.open(since)
    found = _read(location.open(rev, staged=staged), now)
    severities = _severities(found.bundle)
    repairs = drift.repairs(found) if fix and severities.get("index-drift") != OFF else {}
    if repairs := {index: data for index, data in repairs.items() if _within(index, scope)}:
        from okf_tools.saving import save

        save(location.root, repairs)
        found = _read(location.open(), now)
    findings = _findings(found, severities)
    if earlier and findings:
        had = _findings(_read(earlier, now), severities)
        findings = added(had, findings, renames(earlier, found.bundle))
    if scope:
        findings = [finding for finding in findings if _within(finding.path, scope)]
    files = sum(_within(file, scope) for file in found.files) if scope else len(found.files)
    return Report(location, found.version, files, findings, sorted(repairs))


def bad_policy(found: Survey) -> InBundle:
    """`sluice.toml` is a valid policy, or holds nothing but `[check]`."""
    if POLICY in found.bundle.paths:
        yield from rules.refusals(found, [POLICY], lambda *_: settings.severities(found.bundle))


def unknown_rule(found: Survey) -> InBundle:
    """Each name under `[check]` is a rule."""
    names = [rule.name for rule in ALL_RULES]
    for name in _severities(found.bundle).keys() - names:
        from difflib import get_close_matches

        near = get_close_matches(name, names, 1, 0)[0]
        text = (found.bundle.read(POLICY) or b"").partition(name.encode())[0]
        yield POLICY, text.count(b"\n") + 1, f"{shown(name)} is not a rule. Did you mean `{near}`?"


POLICY_RULES: tuple[BundleRule, ...] = (
    Rule("bad-policy", bad_policy, ERROR),
    Rule("unknown-rule", unknown_rule),
)
ALL_RULES: tuple[Rule[Any], ...] = (*FILE_RULES, *BUNDLE_RULES, *POLICY_RULES, *rules.RULES)


def _findings(found: Survey, severities: Mapping[str, str]) -> list[Finding]:
    return check(found, severities, POLICY_RULES + rules.RULES * settings.is_sluice(found.bundle))


def _severities(bundle: Bundle) -> Mapping[str, str]:
    try:
        return settings.severities(bundle)
    except BadInput:  # `bad-policy` reports it.
        return {}


def _read(bundle: Bundle, now: datetime) -> Survey:
    return survey(bundle, unindexed=settings.verdict_folders(bundle), now=now)


def _within(path: str, scope: str) -> bool:
    return not scope or f"{path}/".startswith(f"{scope}/")


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"
