"""Write edits to a bundle on disk, so that a failure leaves no file half written."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path


def save(root: Path, files: Mapping[str, bytes], move: tuple[str, str] | None = None) -> None:
    """Rename `move`, and replace `files`, named as after it. All are written before any is used."""
    with tempfile.TemporaryDirectory(dir=root, prefix=".saving-") as scratch:
        drafts = {root / path: Path(scratch, str(at)) for at, path in enumerate(files)}
        for draft, data in zip(drafts.values(), files.values(), strict=True):
            draft.write_bytes(data)
        if move:
            source, destination = (root / path for path in move)
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.rename(destination)
        for file, draft in drafts.items():
            shutil.copymode(file, draft)
            draft.replace(file)
