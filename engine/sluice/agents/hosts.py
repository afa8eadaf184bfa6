"""Where a run may send anything: this machine, and the hosts that its command line names."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from okf_tools.errors import BadInput


def host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        is_web = False
    if is_web and "@" in parts.netloc:
        raise BadInput("An address may not hold a user name or a key. Use --api-key-env.")
    # Parsers disagree about the host of an address that has a backslash or a space in it.
    if not (is_web and parts.hostname and url.isprintable()) or {"\\", " "} & set(url):
        raise BadInput(f"{url!r} is not an address such as http://127.0.0.1:8080/v1.")
    return parts.hostname


def is_local(url: str) -> bool:
    """By its spelling alone: to look a name up is already to send it somewhere."""
    host = host_of(url)
    try:
        return ip_address(host).is_loopback or host == "0.0.0.0"  # as servers print their own
    except ValueError:
        return host == "localhost"


def require_allowed(url: str, allowed: Collection[str]) -> None:
    host = host_of(url)
    if not is_local(url) and host not in map(str.lower, allowed):
        raise BadInput(
            f"{url} is not on this machine, and would be sent parts of the project. "
            f"To allow that for this run, add `--allow-host {host}`."
        )
