"""A real Agent Framework run with no model: a script replies, or the first option is taken."""

from pathlib import Path

from sluice.agents.proposer import Agents
from sluice.agents.script import Script
from sluice.agents.setup import Setup, stand_ins
from sluice.runs.bench import Proposer


def scripted_proposer(replies: Path | None = None) -> Proposer:
    return Agents(Setup(stand_ins(), Script.load(replies) if replies else Script()))
