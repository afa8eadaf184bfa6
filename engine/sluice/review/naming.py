"""From what someone types to a proposal: the start of its id, or its label in a run's report."""

import re
from collections.abc import Collection

from okf_tools.errors import BadInput
from sluice.review.desk import Desk, one_id

_LABEL = re.compile(r"[DF][1-9]\d{0,2}", re.IGNORECASE)


def named(desk: Desk, typed: str, run: str, ids: Collection[str], missing: str) -> str:
    """One of `ids`. `missing` is the message if it is none of them."""
    typed = typed.strip()
    if not _LABEL.fullmatch(typed):
        return one_id(typed, ids, missing)
    label = typed.upper()
    key = _labelled(desk, label, run.partition("+")[0])
    # Ids are written in small letters, so d2 may be a label or the start of one, but D2 is a label.
    if key and (other := next((i for i in ids if i.startswith(typed) and i != key), None)):
        raise BadInput(f"{typed} could be the label {label} or the id {other}. Give one of these.")
    return one_id(key or (typed if typed != label else ""), ids, missing)


def _labelled(desk: Desk, label: str, only: str) -> str | None:
    """Each report numbers its own proposals, and nothing says which report the user has read."""
    from sluice.report.subject import Subject
    from sluice.runs import store

    meanings: dict[str, str] = {}
    for run_id in [only] if only else reversed(store.run_ids(desk.repo, desk.output)):
        run = store.load(desk.repo, run_id, desk.output)
        for key, ref in Subject(desk.repo, run).refs.items():
            if ref == label:
                meanings.setdefault(key, f"in run {run_id}: {key} {run.proposals[key].text}")
        if len(meanings) > 1:
            listed = "".join(f"\n  {meaning}" for meaning in meanings.values())
            raise BadInput(f"{label} differs between reports. Give the id, or --run.{listed}")
    return next(iter(meanings), None)
