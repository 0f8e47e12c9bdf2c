"""For the processes that run tests and long checks."""

import gc


def spare_the_collector():
    """What is loaded by now lasts, and planning makes few cycles, so collecting often would only take time."""
    gc.freeze()
    gc.set_threshold(100_000)
