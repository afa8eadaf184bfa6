"""The one place where a table's or a text document's bytes become text."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str | None:
    """None for what is not text."""
    # With next to nothing sampled and nothing too odd, the first encoding that reads it all wins.
    found = from_bytes(data, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS).best()
    return None if found is None or "\0" in str(found) else str(found)
