"""How alike two texts are in meaning, by a small embedding model on this machine.

The model is optional, and nothing but `fetch` ever reaches the network.
"""

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import platformdirs

from okf_tools.errors import EnvironmentFailed
from sluice.extras import extra

NAME = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
CHECKSUMS = {
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    _WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}


class Meaning(Protocol):
    @property
    def name(self) -> str:
        """What `run.json` calls it."""

    def likeness(self, text: str, other: str) -> float:
        """Near 0 for unrelated texts, about 0.3 for related ones, 1 for the same."""


class MiniLM:
    """Loads on first use, so a run without a mandate does not pay for it."""

    name = NAME

    def likeness(self, text: str, other: str) -> float:
        embed = _embedder(folder())
        # Processors differ in the last digits, which must not reorder the lines.
        return round(float(embed(text.lower()) @ embed(other.lower())), 2)


def folder() -> Path:
    return platformdirs.user_data_path("sluice") / "models" / NAME.partition("/")[2]


def installed() -> Meaning | None:
    has_files = all((folder() / name).is_file() for name in CHECKSUMS)
    return MiniLM() if has_files and find_spec("onnxruntime") and find_spec("tokenizers") else None


def fetch() -> Path:
    """Download the files that are missing or damaged. Each is checked before it is put in place."""
    with extra("embeddings"):
        from huggingface_hub import hf_hub_download

    for name in (name for name in CHECKSUMS if not _is_intact(folder(), name)):
        try:
            (folder() / name).parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder()) as scratch:
                hf_hub_download(NAME, name, revision=REVISION, local_dir=scratch, token=False)
                if is_intact := _is_intact(Path(scratch), name):
                    Path(scratch, name).replace(folder() / name)
        except Exception as error:  # the hub's client lets its transports' own errors through
            raise EnvironmentFailed(
                f"Could not download {name} of {NAME} ({error}). Check the connection, or copy "
                f"the file to {folder() / name}."
            ) from None
        if not is_intact:
            raise EnvironmentFailed(
                f"The download of {name} does not match its checksum, and was discarded. "
                "Check that HF_ENDPOINT is a true mirror, and try again."
            )
    return folder()


def _is_intact(place: Path, name: str) -> bool:
    file = place / name
    return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == CHECKSUMS[name]


@cache
def _embedder(place: Path) -> Callable[[str], Any]:
    for name in CHECKSUMS:
        if not _is_intact(place, name):
            raise EnvironmentFailed(f"{place / name} is damaged. Run `sluice fetch-model` again.")
    with extra("embeddings"):
        import numpy as np
        import onnxruntime
        from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(place / _TOKENIZER)).compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the texts are too short to gain from more
    session = onnxruntime.InferenceSession(place / _WEIGHTS, options, ["CPUExecutionProvider"])

    @lru_cache(maxsize=20_000)
    def embed(text: str) -> Any:
        # One text at a time: in a batch, quantizing makes each vector depend on the others.
        ids = np.array([tokenizer.encode(text, padding=None).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)

    return embed
