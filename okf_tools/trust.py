"""The version that a bundle declares, and what OKF derives from timestamps and verifications."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from okf_tools import frontmatter
from okf_tools.concepts import INDEX, Concept

VERSIONS = ("0.1", "0.2", "0.3")
DEFAULT_VERSION = "0.2"
HEAD = 1 << 16
"""The bytes of an index in which its version is looked for."""

_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\d([Tt ]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d))?")


def declared_version(index: bytes | None) -> str:
    head = (index or b"")[:HEAD].decode(errors="replace")
    return Concept.salvage(INDEX, head.encode()).text("okf_version")


def version_of(root_index: bytes | None) -> str:
    """The version to read a bundle by: the nearest known one to what its root index declares."""
    found = re.match(r"v?(\d{1,9})(?:\.(\d{1,9}))?", declared_version(root_index))
    if not found:
        return DEFAULT_VERSION
    major, minor = int(found[1]), int(found[2] or 0)
    return VERSIONS[-1] if major else VERSIONS[min(max(minor, 1), len(VERSIONS)) - 1]


def instant(value: object) -> datetime | None:
    """An RFC 3339 date-time, or a date as the start of that day in UTC. None for anything else."""
    if not isinstance(value, str) or not _RFC_3339.fullmatch(value):
        return None
    try:
        moment = datetime.fromisoformat(value.upper())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def verifications(meta: Mapping[str, Any], *, current: bool = False) -> list[dict[str, Any]]:
    """The events of `verified`, or only those that are no older than the content."""
    events = [e for _, e in frontmatter.entries(meta, "verified") if isinstance(e, dict)]
    events = [event for event in events if event.get("by")]
    if not current:
        return events
    generated = meta.get("generated")
    changed = instant(generated.get("at")) if isinstance(generated, dict) else None
    return [e for e in events if (at := instant(e.get("at"))) and (not changed or at >= changed)]


def tier(meta: Mapping[str, Any], version: str) -> str:
    events = verifications(meta, current=version == "0.3")
    if any(str(event["by"]).startswith("human:") for event in events):
        return "human-reviewed"
    return "machine-confirmed" if events else "unverified"
