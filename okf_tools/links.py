"""Where a link or a path field leads, and how to write one that leads to a given file."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote

from okf_tools.frontmatter import Keys, entries

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_NEEDS_WORK = re.compile(r"[%#?]|/[./]|/$|^\.")
_UNSAFE = re.compile(r"""[\x00-\x20\x7f"#%&():<>?\[\\\]`|]""")


def is_external(target: str) -> bool:
    return _EXTERNAL.match(target) is not None


def folder_of(path: str) -> str:
    """The folder that holds a file or a folder, with its final slash. The root is ""."""
    return path[: path.rfind("/", 0, -1) + 1]


def as_folder(name: str) -> str:
    """A folder as a user may type it, in the form that `folder_of` gives."""
    return posixpath.normpath(f"./{name}/_")[:-1]


def folders_above(path: str) -> Iterator[str]:
    """Each folder that holds `path`, from the nearest to the root."""
    while path:
        yield (path := folder_of(path))


def folders_of(paths: Iterable[str]) -> set[str]:
    return {above for folder in set(map(folder_of, paths)) for above in folders_above(f"{folder}_")}


def resolve(source: str, target: str) -> str | None:
    """The path, without a final slash, that `target` names in the file `source`.

    The root is "". None means that the target lies outside the bundle.
    """
    if target and not _NEEDS_WORK.search(target):
        return target[1:] if target[0] == "/" else folder_of(source) + target
    path = unquote(target.partition("#")[0].partition("?")[0], errors="surrogateescape")
    if not path:
        return source
    path = posixpath.normpath(path.lstrip("/") if path[0] == "/" else folder_of(source) + path)
    if path == ".." or path.startswith("../"):
        return None
    return "" if path == "." else path


def anchor(target: str) -> str:
    """What follows the `#`, as it is compared. GitHub ignores case, and adds its own prefix."""
    return unquote(target.partition("#")[2]).lower().removeprefix("user-content-")


def encode(path: str) -> str:
    """`path` as the target of a link. Letters of any script stay readable."""
    return _UNSAFE.sub(lambda found: quote(found[0]), path)


def path_fields(meta: Mapping[str, Any]) -> Iterator[tuple[Keys, str]]:
    """The frontmatter values that name a file of the bundle."""
    for key in ("resource", "computation", "superseded_by"):
        if _is_path(value := meta.get(key), surely=key != "resource"):
            yield (key,), str(value)
    for family in ("sources", "executor", "attester"):
        for keys, entry in entries(meta, family):
            value = entry.get("resource") if isinstance(entry, dict) else None
            if _is_path(value, surely=family != "sources"):
                yield (*keys, "resource"), str(value)


def _is_path(value: object, *, surely: bool) -> bool:
    if not isinstance(value, str) or not value or is_external(value):
        return False
    # A `resource` may also describe a scope in words, or name a table: `sales.orders`.
    name = value.partition("#")[0]
    in_folder = "/" in name and " " not in name and "." in posixpath.basename(name)
    return surely or in_folder or name.startswith(("/", "./", "../")) or name.endswith(".md")
