"""The report's headline as JSON, for scripts."""

from dataclasses import asdict

from sluice.report.decision import status
from sluice.report.footing import parts
from sluice.report.subject import KINDS, Subject, saving


def report_json(subject: Subject) -> dict[str, object]:
    return {
        "run": subject.run.id,
        "status": status(subject).text,
        "signed": subject.signed,
        "package": {
            kind: {
                **subject.total(kind).model_dump(mode="json", exclude={"percentiles", "approved"}),
                "approved_by_experts": subject.worth(subject.packaged(kind, "approved")),
                "rests_on": parts(subject.packaged(kind), subject.run.record.terms),
            }
            for kind in KINDS
        },
        "register": [
            {"ref": subject.refs[p.id], "id": p.id, "nominal": saving(p).nominal}
            | asdict(subject.standing(p))
            for proposals in subject.ranked.values()
            for p in proposals
        ],
    }
