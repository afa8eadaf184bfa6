"""Every benchmark, or those named: python -m benchmarks [NAME...]"""

import sys
from importlib import import_module

from benchmarks.measuring import show

# `live_model` needs a model server and `mutation` takes long, so each has its own command.
NAMES = "commands calculation imports prices grounding okf gate report service portfolio"

for name in sys.argv[1:] or NAMES.split():
    print(f"\n### {name}\n")
    show(import_module(f"benchmarks.{name}").figures())
