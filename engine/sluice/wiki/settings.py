"""What `sluice.toml` means to the OKF commands. A plain bundle may have one for `[check]` alone."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from okf_tools.bundle import Bundle
from okf_tools.errors import BadInput
from sluice_gate.layout import POLICY, PROJECT, VERDICTS


class _ChecksAlone(msgspec.Struct, forbid_unknown_fields=True):
    check: dict[str, Literal["error", "warning", "off"]] = {}


def is_sluice(bundle: Bundle) -> bool:
    """Any other bundle may have its own idea of a Project, a Method or `verdicts/`."""
    data = bundle.read(POLICY)
    return data is not None and (PROJECT in bundle.paths or b"maintainers" in data)


def verdict_folders(bundle: Bundle) -> list[str]:
    return [VERDICTS] if is_sluice(bundle) else []


def severities(bundle: Bundle) -> Mapping[str, str]:
    data = bundle.read(POLICY)
    if data is None:
        return {}
    if is_sluice(bundle):
        from sluice_gate import policy

        return policy.parse(data).check
    try:
        return msgspec.toml.decode(data.decode("utf-8-sig"), type=_ChecksAlone).check
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadInput(f"{POLICY} is not valid: {error}.") from None
