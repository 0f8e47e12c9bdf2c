"""Kill the product at random moments, and see that nothing acknowledged is lost and nothing is half there.

python -m tests.crashes --kills 1000
"""

import argparse
from functools import partial

from tests.crashes import classes, evaluations, hosts, regradings, releases, writers

# Each gets this share of the kills. A class, a host and a model's evaluation take seconds to start again.
TARGETS = {
    "A written run": (0.34, partial(writers.crash, scenario="practice")),
    "A generated run": (0.34, partial(writers.crash, scenario="open-1")),
    "A class": (0.06, classes.crash),
    "An exam's release": (0.1, releases.crash),
    "A regrading": (0.06, regradings.crash),
    "A host": (0.06, hosts.crash),
    "A model's evaluation": (0.04, evaluations.crash),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--kills", type=int, default=1000)
kills = parser.parse_args().kills
for name, (share, crash) in TARGETS.items():
    print(f"{name}: {dict(crash(max(1, round(share * kills))))}", flush=True)
