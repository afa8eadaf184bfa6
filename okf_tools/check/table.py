"""Every rule: its name, its usual severity, and the OKF versions in which that differs."""

from collections.abc import Callable

from okf_tools.check import bundle_rules as bundle
from okf_tools.check import field_rules as fields
from okf_tools.check import file_rules as files
from okf_tools.check.findings import ERROR, OFF, WARNING, InBundle, InFile, Rule
from okf_tools.check.page import Page
from okf_tools.check.survey import Survey

FileRule = Rule[Callable[[Page], InFile]]
BundleRule = Rule[Callable[[Survey], InBundle]]

_SINCE_0_2 = {"0.1": OFF}

# By default, an error is only what makes a bundle fail OKF's conformance clause.
FILE_RULES: tuple[FileRule, ...] = (
    Rule("too-large", files.too_large, ERROR),
    Rule("not-utf8", files.not_utf8, ERROR),
    Rule("bad-frontmatter", files.bad_frontmatter, ERROR),
    Rule("duplicate-key", files.duplicate_key, ERROR),
    Rule("missing-type", files.missing_type, ERROR, {"0.3": WARNING}),
    Rule("index-frontmatter", files.index_frontmatter, ERROR),
    Rule("bad-log-date", files.bad_log_date, ERROR),
    Rule("log-frontmatter", files.log_frontmatter),
    Rule("log-order", files.log_order),
    Rule("unknown-version", files.unknown_version),
    Rule("undefined-reference", files.undefined_reference),
    Rule("undefined-footnote", files.undefined_footnote),
    Rule("bad-field", fields.bad_field),
    Rule("bad-timestamp", fields.bad_timestamp),
    Rule("bad-actor", fields.bad_actor, WARNING, _SINCE_0_2),
    Rule("bad-trust", fields.bad_trust, WARNING, _SINCE_0_2),
    Rule("outdated-verification", fields.outdated_verification, WARNING, _SINCE_0_2),
    Rule("bad-status", fields.bad_status, WARNING, _SINCE_0_2),
    Rule("bad-source", fields.bad_source, WARNING, _SINCE_0_2),
    Rule("unknown-source", fields.unknown_source, WARNING, _SINCE_0_2),
    Rule("bad-computation", fields.bad_computation, WARNING, _SINCE_0_2),
)

BUNDLE_RULES: tuple[BundleRule, ...] = (
    Rule("broken-link", bundle.broken_link),
    Rule("broken-anchor", bundle.broken_anchor),
    Rule("broken-path", bundle.broken_path, WARNING, _SINCE_0_2),
    Rule("outside-root", bundle.outside_root),
    Rule("symlink", bundle.symlink),
    Rule("case-collision", bundle.case_collision),
    Rule("stale", bundle.stale, WARNING, _SINCE_0_2),
    Rule("orphan", bundle.orphan),
    Rule("index-drift", bundle.index_drift),
)
