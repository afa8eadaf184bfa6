"""One request for a run: what it may say, and how its outcome becomes an answer."""

import json
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from okf_tools.errors import BadInput
from sluice.agents.launching import explain, launch
from sluice.agents.setup import Setup
from sluice.models import Model
from sluice.portfolio.folder import opened
from sluice.proposals.approach import Mandate, Name
from sluice.runs.recording import require_run_id
from sluice.runs.run import Options
from sluice.runs.summary import run_json
from sluice.service.notices import notify
from sluice_gate import policy
from sluice_gate.layout import POLICY, WIKI, branch_tip, require_format

_Count = Annotated[int, Field(strict=True, gt=0, lt=2**63)]


class Invocation(Model):
    """A run. Models, addresses and files come from the command line of `serve` alone."""

    model_config = ConfigDict(defer_build=False)  # FastAPI needs the schema at once

    bundle: Name | None = Field(None, description="Needed where the service has several.")
    run_id: Name | None = Field(None, description="Repeating it returns the recorded run.")
    mandate: Mandate | None = None
    max_proposals: _Count | None = None
    dimensions: Annotated[tuple[Name, ...], Field(max_length=100)] = ()
    max_tokens: _Count | None = Field(None, description="It can only lower the cap.")
    plan_review: bool = Field(False, description="Always refused: nobody is there to answer.")
    proposal_review: bool = Field(False, description="Always refused: nobody is there to answer.")

    def check(self) -> None:
        if self.plan_review or self.proposal_review:
            raise BadInput(
                "A service cannot stop to ask a person. Leave out plan_review and "
                "proposal_review: experts judge the drafts on the run's review branch."
            )
        if self.run_id:
            require_run_id(self.run_id)
        if self.mandate:
            require_format(self.mandate.format, "The mandate")


@dataclass(frozen=True)
class Answer:
    status: HTTPStatus
    body: bytes


def invoke(bundle: Path, asked: Invocation, setup: Setup | None, webhook: str | None) -> Answer:
    """Done in a worker process, so that the service itself is never busy."""
    repo = opened(bundle)
    if setup and asked.max_tokens:
        caps = setup.limits(policy.parse(repo.read(f"{branch_tip(repo, WIKI)}:{POLICY}")).caps)
        setup = replace(setup, caps={**setup.caps, "tokens": min(caps.tokens, asked.max_tokens)})
    options = Options(asked.mandate, asked.run_id, asked.max_proposals, dimensions=asked.dimensions)
    recorded = launch(repo, options, setup)
    body: dict[str, Any] = {"bundle": bundle.name, **run_json(recorded)}
    body["warning"] = notify(repo, recorded, webhook) if webhook else None
    stop, status = recorded.run.coverage.stop, HTTPStatus.OK
    if stop.kind != "finished":
        body["error"] = explain(stop)
        capped = stop.limit is not None
        status = HTTPStatus.TOO_MANY_REQUESTS if capped else HTTPStatus.SERVICE_UNAVAILABLE
    return Answer(status, json.dumps(body, default=str).encode())
