"""For the processes that run tests and long checks, which can spare memory for time."""

import gc


def spare_the_collector():
    """What is in use by now lasts, so the collector need never walk it again. It also runs far less often."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(500_000)
