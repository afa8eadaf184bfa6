"""The bundle's policy, `sluice.toml`: who may judge, and the limits that a run works under."""

import json
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice_gate.layout import FORMAT, POLICY, require_format

Percent = Annotated[float, Meta(ge=0, le=100)]
Positive = Annotated[int, Meta(gt=0)]
Address = Annotated[str, Meta(pattern=r"\A[^\s<>,]+\Z")]

_KEY = re.compile(r"(?:ssh|ecdsa|sk)-[\w.@-]+ AAAA[A-Za-z0-9+/]+=*")


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Tolerances(_Table, frozen=True):
    stated: Percent = 5
    """How far a stated quantity or price may be from the schedule's."""
    chance_of_loss: Percent = 30
    correlation: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """How strongly the uncertain values of a proposal or a package move together."""

    def agree(self, stated: Decimal, actual: Decimal) -> bool:
        return abs(stated - actual) * 100 <= abs(actual) * Decimal(str(self.stated))


class Caps(_Table, frozen=True):
    rounds: Positive = 3
    attempts: Positive = 3
    tokens: Positive = 100_000
    tool_calls: Positive = 200
    seconds: Positive = 3600


class Policy(_Table, frozen=True):
    """Addresses are compared without regard to letter case."""

    maintainers: Annotated[tuple[Address, ...], Meta(min_length=1)]
    reviewers: tuple[Address, ...] = ()
    personas: tuple[Address, ...] = ()
    """Reviewers that are programs. Their verdicts count, but never as a human's."""
    signed: bool = False
    """Whether verdicts and changes of policy must carry an SSH signature."""
    keys: dict[Address, str | tuple[str, ...]] = {}
    """Public SSH keys, by address."""
    routing: dict[str, str | tuple[str, ...]] = {}
    """Reviewers, by cost-code prefix."""
    format: int = FORMAT
    tolerances: Tolerances = Tolerances()
    caps: Caps = Caps()
    check: dict[str, Literal["error", "warning", "off"]] = {}
    """Severities of `sluice check`, by rule."""

    def __post_init__(self) -> None:
        for person in (*self.reviewers, *self.maintainers):
            if self.is_persona(person):
                raise ValueError(f"{person} is listed both as a persona and as a person")
        for prefix, routed in self.routing.items():
            for address in _each(routed):
                if not self.may_review(address):
                    raise ValueError(f"routing sends {prefix} to {address}, who is not a reviewer")
        for address, keys in self.keys.items():
            if not all(_KEY.match(key) for key in _each(keys)):
                raise ValueError(f"give each key of {address} as the line in its .pub file")
        if self.signed and not any(map(self.keys_of, self.maintainers)):
            raise ValueError("`signed` needs a maintainer's key under [keys]")

    def may_review(self, address: str) -> bool:
        return _among(address, (*self.reviewers, *self.personas))

    def is_persona(self, address: str) -> bool:
        return _among(address, self.personas)

    def is_maintainer(self, address: str) -> bool:
        return _among(address, self.maintainers)

    def actor(self, reviewer: str) -> str:
        """The reviewer in OKF's convention, where only a person is `human:`."""
        return f"{'process' if self.is_persona(reviewer) else 'human'}:{reviewer}"

    def keys_of(self, address: str) -> list[str]:
        listed = (keys for owner, keys in self.keys.items() if _among(address, [owner]))
        return [found[0] for keys in listed for key in _each(keys) if (found := _KEY.match(key))]

    def routed(self, code: str) -> frozenset[str]:
        """The reviewers of the longest prefix that the cost code starts with."""
        prefix = max(filter(code.startswith, self.routing), key=len, default=None)
        return frozenset(() if prefix is None else map(str.lower, _each(self.routing[prefix])))


def _among(address: str, listed: Iterable[str]) -> bool:
    return address.lower() in map(str.lower, listed)


def _each(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def parse(data: bytes | None) -> Policy:
    if data is None:
        raise BadInput(f"{POLICY} is missing. Restore it from the history of the wiki.")
    try:
        table = msgspec.toml.decode(data.decode("utf-8-sig"))
        require_format(table.get("format", FORMAT), POLICY)
        return msgspec.convert(table, Policy)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise BadInput(f"{POLICY} is not valid: {error}.") from None


_STARTER = """\
# The policy of this bundle. Only a maintainer may change it, in a commit of its own.
format = {format}

maintainers = [{user}]
# Who may give verdicts.
reviewers = [{user}]
# Programs whose verdicts count. They are never shown as people.
personas = []

# When true, each verdict and each change to this file needs an SSH signature by a key below.
# When false, a name on a verdict is only a claim.
signed = {signed}

# Public keys by address, as in a .pub file. To revoke a key, remove it.
[keys]
{key}

# Whom `sluice pending` asks, by cost-code prefix. The longest prefix wins.
[routing]
# "203" = [{user}]

[tolerances]
# How far a stated quantity or price may be from the schedule's, in percent.
stated = {tolerances.stated}
# The highest chance of a loss that a proposal may have, in percent.
chance_of_loss = {tolerances.chance_of_loss}

# Limits on a run with a model.
[caps]
rounds = {caps.rounds}
attempts = {caps.attempts}
tokens = {caps.tokens}
"""


def starter(repo: Repo) -> bytes:
    """A new bundle's policy: the git user does everything, and signs if git already does."""
    user = json.dumps(repo.identity() or "sluice@localhost", ensure_ascii=False)
    key = _signing_key(repo)
    return _STARTER.format(
        format=FORMAT,
        user=user,
        signed=json.dumps(bool(key)),
        key=f'{user} = ["{key}"]' if key else f'# {user} = ["ssh-ed25519 AAAA..."]',
        tolerances=Tolerances(),
        caps=Caps(),
    ).encode()


def signs_commits(repo: Repo) -> bool:
    return repo.text("config", "--type=bool", "--get", "commit.gpgsign", ok=(0, 1)) == "true"


def _signing_key(repo: Repo) -> str | None:
    """Git's setting is the public key itself, or the path of either half of the pair."""
    if repo.config("gpg.format") != "ssh" or not signs_commits(repo):
        return None
    setting = repo.config("user.signingkey") or ""
    found = _KEY.match(setting.removeprefix("key::"))
    if not found:
        public = repo.root / Path(setting.removesuffix(".pub") + ".pub").expanduser()
        found = _KEY.match(public.read_text()) if public.is_file() else None
    return found[0] if found else None
