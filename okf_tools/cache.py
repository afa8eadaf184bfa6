"""Disposable files in the user's cache folder. Losing one costs time and nothing else."""

import hashlib
import os
import time
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
import platformdirs

_KEPT_SECONDS = 30 * 24 * 3600


def location(kind: str, *about: object) -> Path:
    """Where the cache of this kind for this subject belongs."""
    name = hashlib.sha256(ascii(about).encode()).hexdigest()[:24]
    return platformdirs.user_cache_path("sluice") / "okf" / f"{name}.{kind}"


@cache
def code_stamp() -> str:
    """Changes with this package and its parsers, so that nothing cached outlives its maker."""
    parsers = [spec.origin for name in ("pyromark", "yaml") if (spec := find_spec(name))]
    files = [*sorted(map(str, Path(__file__).parent.rglob("*.py"))), *filter(None, parsers)]
    states = [(found.st_size, found.st_mtime_ns) for found in map(os.stat, files)]
    return hashlib.sha256(ascii(states).encode()).hexdigest()


def load[T](file: Path, kind: type[T]) -> T | None:
    """What `store` left there, unless it is missing, damaged or from other code."""
    try:
        data = memoryview(file.read_bytes())
        if data[:4] == _seal(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=kind)
    except OSError, msgspec.DecodeError:
        pass
    return None


def store(file: Path, value: object) -> None:
    """Replace the file in one step, so that a reader sees all of the old or all of the new."""
    draft = file.with_suffix(f".{os.urandom(8).hex()}")
    try:
        data = msgspec.msgpack.encode(value)
        make_room(file)
        with draft.open("wb") as out:
            out.writelines([_seal(data), data])
        draft.replace(file)
    except OSError:
        with suppress(OSError):
            draft.unlink()


def make_room(file: Path) -> None:
    """Make the folder. Each new cache clears out those that have not been written for a month."""
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for other in os.scandir(file.parent):
            with suppress(OSError):
                if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.unlink(other)


def _seal(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(code_stamp().encode())).to_bytes(4)
