"""Run the desk through Harbor and verifiers themselves, each installed in an environment of its own.

python -m tests.harnesses                 # both
python -m tests.harnesses harbor --keep DIR

It needs uv and a package index. Harbor's check also needs Python 3.12, curl and bubblewrap, on Linux.
"""

import argparse
import tempfile
from pathlib import Path

from tests.harnesses import through_harbor, through_verifiers

CHECKS = {"harbor": through_harbor.check, "verifiers": through_verifiers.check}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("harnesses", nargs="*", help=", ".join(CHECKS))
parser.add_argument("--keep", type=Path, metavar="DIR", help="Keep the environments here, for the next time.")
parser.add_argument("--python", default="3.12", help="The interpreter for the harnesses, by version or path.")
arguments = parser.parse_args()
if unknown := set(arguments.harnesses) - set(CHECKS):
    parser.error(f"no such harness: {', '.join(sorted(unknown))}")
for name in arguments.harnesses or CHECKS:
    with tempfile.TemporaryDirectory() as scratch:
        environments = (arguments.keep or Path(scratch)).absolute()
        for line in CHECKS[name](Path(scratch), environments, arguments.python):
            print(f"{name}: {line}", flush=True)
