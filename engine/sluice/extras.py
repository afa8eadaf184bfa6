"""Optional packages, and what to say when one is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from okf_tools.errors import EnvironmentFailed

_WITH_ONNX = ("embeddings", "ingest")


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Wrap the imports that the extra `name` provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        python = " Use Python 3.14, as onnxruntime has no build for 3.15." * (name in _WITH_ONNX)
        raise EnvironmentFailed(
            f"This needs the `{name}` extra, which brings {error.name}. Install Sluice again from "
            f"its folder, wheel or URL with `[{name}]` added, as in `pip install '.[{name}]'`."
            + python
        ) from None
