"""Filling in a draft, and emptying it again, without losing what anyone has said."""

import re
from decimal import Decimal

from sluice.markup import escape
from sluice_gate.verdict import RATIONALE, Verdict


def filled_in(
    draft: Verdict,
    decision: str,
    reviewer: str,
    rationale: str,
    adjusted_saving: Decimal | str | None = None,
    category: str | None = None,
) -> bytes:
    """The file as a hand edit would leave it. Someone else's decision stays as an earlier view."""
    adjusted = f"{adjusted_saving:f}" if isinstance(adjusted_saving, Decimal) else adjusted_saving
    text = draft.edited(
        decision=decision,
        reviewer=reviewer,
        adjusted_saving=adjusted,
        category=category,
        verified=None,
    )
    others = [] if draft.reviewer == reviewer else [draft]
    # Notes typed under the heading before anyone decided are someone's work too.
    notes = draft.rationale if draft.pending and draft.rationale not in rationale else ""
    words = "\n\n".join(filter(None, (notes, "\n".join(rationale.splitlines()).strip())))
    return _with_views(text, others, f"{words}\n")


def reopened(verdict: Verdict, replaces: str, *others: Verdict) -> bytes:
    """A draft again, which shows this verdict and `others` as earlier views."""
    text = verdict.edited(
        decision="pending",
        replaces=replaces or None,
        **dict.fromkeys(("reviewer", "adjusted_saving", "category", "verified")),
    )
    notes = f"{verdict.rationale}\n" if verdict.pending and verdict.rationale else ""
    return _with_views(text, [*others, verdict], notes)


def said(verdict: Verdict) -> str:
    """`rejected (wrong line) by costs@example.org in run r1`."""
    detail = f" ({verdict.category})" if verdict.category else ""
    figure = f" to {verdict.adjusted_saving:,f}" if verdict.adjusted_saving is not None else ""
    decision = f"{verdict.decision}{detail}{figure}".replace("_", " ")
    return f"{decision} by {verdict.reviewer} in run {verdict.run}"


def _with_views(text: str, verdicts: list[Verdict], rationale: str) -> bytes:
    heading = RATIONALE.search(text, re.search(r"\n---[ \t]*(\r?\n|\Z)", text).end())  # type: ignore[union-attr]
    page = (text[: heading.start()] if heading else text).replace("\r\n", "\n").rstrip() + "\n\n"
    for verdict in verdicts:
        if not verdict.pending and (view := _view(verdict)) not in page:
            page += view
    return f"{page}## Rationale\n\n{rationale}".encode()


def _view(verdict: Verdict) -> str:
    quoted = "".join(f"> {line}".rstrip() + "\n" for line in verdict.rationale.splitlines())
    return f"## Earlier view: {escape(said(verdict))}\n\n{quoted}\n"
