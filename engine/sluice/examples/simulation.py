"""Shows that the loop closes: an expert's words on one run reach the prompts of the next."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from okf_tools.git import Repo
from sluice.agents.scripted import scripted_proposer
from sluice.examples import demo, persona
from sluice.review.deciding import decide
from sluice.review.promoting import promote
from sluice.runs.artefacts import Run
from sluice.runs.run import Options, run
from sluice_gate.layout import POLICY

# Its own policy, since the persona has no key to sign with where the user signs their work.
_POLICY = 'maintainers = ["sluice@localhost"]\npersonas = ["{}"]\n'


@dataclass(frozen=True)
class Simulation:
    marker: str
    promoted: list[str]
    rejected: list[str]
    deferred: list[str]
    marker_in_first: bool
    marker_in_second: bool

    @property
    def closed(self) -> bool:
        return self.marker_in_second and not self.marker_in_first


def simulate(folder: Path) -> Simulation:
    """Two scripted runs of the invented road, with the persona's review between them."""
    repo = demo.make(folder, "road", {POLICY: _POLICY.format(persona.ADDRESS).encode()})
    marker = f"marker-{secrets.token_hex(4)}"
    first = _scripted_run(repo, "r1")
    for opinion in persona.opinions(first):
        decide(
            repo,
            opinion.id,
            opinion.decision,
            f"{opinion.rationale} ({marker})",
            reviewer=persona.ADDRESS,
            adjusted_saving=opinion.adjusted_saving,
        )
    done = promote(repo, "r1", defer=True)
    second = _scripted_run(repo, "r2")
    seen = (
        any(marker.encode() in text for text in r.transcripts.values()) for r in (first, second)
    )
    return Simulation(marker, done.promoted, done.rejected, done.deferred, *seen)


def _scripted_run(repo: Repo, run_id: str) -> Run:
    return run(repo, Options(run_id=run_id, proposer=scripted_proposer())).run
