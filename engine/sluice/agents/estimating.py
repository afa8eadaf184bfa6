"""What a run would cost, from a rehearsal of its real prompts and a price list."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_UP, Decimal
from pathlib import Path

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.agents.files import TomlFile
from sluice.agents.launching import with_agents
from sluice.agents.script import Script
from sluice.agents.setup import Setup
from sluice.costs.money import Currency
from sluice.models import Model
from sluice.proposals.approach import Number
from sluice.runs.run import Options, preview
from sluice_gate.policy import Caps

_MILLION = 10**6
_UNCAPPED = dict.fromkeys(("tokens", "tool_calls", "seconds"), 10**9)


class Rate(Model):
    """For a million tokens."""

    input: Number
    output: Number


class PriceList(TomlFile):
    currency: str = "USD"
    model: dict[str, Rate]


@dataclass(frozen=True)
class Estimate:
    approaches: int
    debated: int
    calls: int
    tokens_in: Mapping[str, int]
    """By model, if each first choice stands."""
    tokens_out: Mapping[str, int]
    caps: Caps

    @property
    def tokens(self) -> int:
        return sum(self.tokens_in.values()) + sum(self.tokens_out.values())

    @property
    def warning(self) -> str | None:
        if self.tokens <= self.caps.tokens:
            return None
        return f"The cap of {self.caps.tokens:,} tokens would stop the run. Raise --max-tokens."

    def cost(self, price_list: Path) -> dict[str, object]:
        """`at_most` is the whole cap on tokens at the dearest rate."""
        prices = PriceList.load(price_list)
        if missing := [model for model in self.tokens_in if model not in prices.model]:
            raise BadInput(
                f'{price_list} has no price for {missing[0]}. Add [model."{missing[0]}"] with '
                "`input` and `output`, each for a million tokens."
            )
        rates = {model: prices.model[model] for model in self.tokens_in}
        expected = sum(
            self.tokens_in[model] * rate.input + self.tokens_out[model] * rate.output
            for model, rate in rates.items()
        )
        most = self.caps.tokens * max(max(rate.input, rate.output) for rate in rates.values())
        figures = {"expected": Decimal(expected), "at_most": most}
        # A run may cost less than a cent, and must not seem free.
        rounded = {
            k: (v / _MILLION).quantize(Decimal("0.0001"), ROUND_UP) for k, v in figures.items()
        }
        return {"currency": Currency.of(prices.currency).code, **rounded}

    def as_json(self) -> dict[str, object]:
        counts = {name: value for name, value in vars(self).items() if name != "caps"}
        return {**counts, "tokens": self.tokens, "cap": self.caps.tokens, "warning": self.warning}


def estimate(repo: Repo, options: Options, setup: Setup) -> Estimate:
    """Nothing is sent, started or written."""
    rehearsal = Setup(
        setup.backends,
        script=setup.script or Script(),
        caps={**setup.caps, **_UNCAPPED},
        explore=setup.explore,
        resume=setup.resume,
    )
    rehearsed, session = with_agents(repo, options, rehearsal)
    run, calls = preview(repo, rehearsed), session.transcript.calls
    session.pass_on_interrupt()
    tokens_in = Counter(dict.fromkeys(setup.models.values(), 0))
    tokens_out = tokens_in.copy()
    for call in calls:
        tokens_in[setup.models[call.role]] += call.tokens_in
        tokens_out[setup.models[call.role]] += call.tokens_out
    debated = {call.approach for call in calls if call.role != "explorer"}
    approaches = len([*run.by_approach()])
    caps = setup.limits(session.policy)
    return Estimate(approaches, len(debated), len(calls), dict(tokens_in), dict(tokens_out), caps)
