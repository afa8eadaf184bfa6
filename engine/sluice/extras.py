"""Optional packages, and what to say when one is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from okf_tools.errors import EnvironmentFailed


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Wrap the imports that the extra `name` provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise EnvironmentFailed(
            f"This needs the `{name}` extra, which brings {error.name}. Install Sluice again from "
            f"its folder, wheel or URL with `[{name}]` added, as in `pip install '.[{name}]'`."
        ) from None
