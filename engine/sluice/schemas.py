"""JSON Schemas of what people write and runs store. `python -m sluice.schemas` saves them."""

import json

import msgspec

from sluice.models import Model
from sluice.proposals.approach import Mandate, OutsideProposal
from sluice.proposals.proposal import Proposal
from sluice.resources import SHARED
from sluice.runs.artefacts import Coverage, Record
from sluice.validator.totals import Package
from sluice_gate.ledger import Entry
from sluice_gate.policy import Policy

FOLDER = SHARED / "schemas"


def generate() -> dict[str, str]:
    """Each schema's text, by file name."""
    written: dict[str, type[Model]] = {"mandate": Mandate, "outside-proposal": OutsideProposal}
    stored: dict[str, type[Model]] = {
        "run": Record,
        "proposal": Proposal,
        "coverage": Coverage,
        "package": Package,
    }
    schemas = {
        **{name: model.model_json_schema() for name, model in written.items()},
        **{name: model.model_json_schema(mode="serialization") for name, model in stored.items()},
        "policy": msgspec.json.schema(Policy),
        "ledger-entry": msgspec.json.schema(Entry),
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.json": json.dumps(dialect | schema, indent=1, ensure_ascii=False) + "\n"
        for name, schema in schemas.items()
    }


if __name__ == "__main__":
    for name, text in generate().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
