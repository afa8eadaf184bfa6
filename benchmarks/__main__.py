"""Every benchmark, or those named: python -m benchmarks [NAME...]"""

import subprocess
import sys

# `live_model` needs a model server and `mutation` takes long, so each has its own command.
NAMES = "commands calculation imports prices grounding okf gate report service portfolio"

for name in sys.argv[1:] or NAMES.split():
    print(f"\n### {name}\n", flush=True)
    # A process for each, because a command's peak memory starts from that of its parent.
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
