"""Findings for the programs that show them: SARIF 2.1.0 and GitHub's workflow commands."""

import os
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from okf_tools.check.findings import Finding, Rule

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def github(finding: Finding) -> str:
    file = finding.path.translate(str.maketrans(_IN_PROPERTY))
    message = finding.message.translate(str.maketrans(_IN_MESSAGE))
    return f"::{finding.severity} file={file},line={finding.line},title={finding.rule}::{message}"


def sarif(findings: Iterable[Finding], rules: Iterable[Rule[Any]], tool: str) -> dict[str, object]:
    described = [{"id": r.name, "shortDescription": {"text": r.description}} for r in rules]
    run = {
        "tool": {"driver": {"name": tool, "rules": described}},
        "results": [_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, object]:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.path))},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": place}],
    }
