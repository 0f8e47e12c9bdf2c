"""A 95% interval for the mean of paired differences that come in clusters."""

import math
from collections.abc import Sequence

from desk.evaluation.intervals import student_t

# Added to the sum of squares, as half a unit in which one side won outright. Units that agree prove little,
# and without this a few that all tie would give an interval of no width.
UNSEEN = 0.5


def paired_interval(units: Sequence[tuple[float, int]]) -> tuple[float, float] | None:
    """Each unit is the sum of its differences, from -1 to 1, and their number. One unit gives no interval."""
    if (count := len(units)) < 2:
        return None
    total, size = math.fsum(each for each, _ in units), sum(number for _, number in units)
    mean = total / size
    # The jackknife leaves out one unit at a time. It holds up when a few large units outweigh the rest.
    spread = math.fsum(((total - part) / (size - number) - mean) ** 2 for part, number in units)
    half = student_t(count - 1) * math.sqrt(spread * (count - 1) / count + UNSEEN / count**2)
    return max(-1.0, mean - half), min(1.0, mean + half)
