"""What every kind of source has in common."""

import os
import re
from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, Field

from okf_tools.errors import BadInput
from sluice.ingest.document import MEDIA_TYPES, SUFFIXES, Document, Format, Skipped
from sluice.models import Model

REQUIREMENTS = "requirements/"
SECONDS = 120
"""For one request."""

Permission = Literal["network", "programs"]


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give an address that starts with https:// or http://")
    if "@" in parts.netloc:
        raise ValueError("take the password out of the address, and use `token_env`")
    return url


def _token_name(name: str) -> str:
    # Otherwise a manifest from someone else could send any of the user's keys to its own server.
    if not name.startswith("SLUICE_SOURCE_"):
        raise ValueError("name a variable that starts with SLUICE_SOURCE_")
    return name


Url = Annotated[str, AfterValidator(_web_address)]
TokenName = Annotated[str, AfterValidator(_token_name)]
FolderName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class Source(Model):
    """One `[[source]]` of a manifest. Its fields are that table's keys."""

    kind: str

    def needs(self) -> dict[Permission, str]:
        """What the command line must allow first, each with what it would be used for."""
        return {}

    @abstractmethod
    def documents(self, folder: Path) -> Iterator[Document | Skipped]:
        """`folder` holds the manifest."""


def token(variable: str) -> str:
    if not re.fullmatch(r"[!-~]+", value := os.environ.get(variable, "").strip()):
        raise BadInput(f"Set the environment variable {variable} to the source's token.")
    return value


def public(url: str) -> str:
    """The address without the parts that may hold a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}:{'//' * ('://' in url)}{parts.netloc.rpartition('@')[2]}{parts.path}"


def stem(url: str) -> str:
    """A file name for the document at `url`."""
    parts = urlsplit(url)
    name = PurePosixPath(unquote(parts.path)).name or parts.hostname or ""
    return file_name(name[: name.rfind(".")] if _suffix(name) in SUFFIXES else name)


def file_name(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:80] or "document"


def format_of(url: str, media_type: str) -> Format | None:
    """The media type decides, unless it is one that servers give to anything."""
    plain: Format | None = "text" if media_type == "text/plain" else None
    return MEDIA_TYPES.get(media_type) or SUFFIXES.get(_suffix(urlsplit(url).path), plain)


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
