"""The project's `shared/` and `bundles/` folders, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parents[1]

SHARED = _ROOT / "shared"
EXAMPLES = _ROOT / "bundles"
