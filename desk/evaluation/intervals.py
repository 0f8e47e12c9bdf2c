"""95% intervals for a share, and for a mean of paired differences, whose observations come in clusters."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

LEVEL = 0.95
# Added to the sum of squares, as half a unit in which one side won outright. Units that agree prove little,
# and without this a few that all tie would give an interval of no width.
UNSEEN = 0.5


@dataclass
class Clustered:
    """Running sums over clusters, each of which earned `hits` out of `tries`. Whole numbers keep them exact."""

    clusters: int = 0
    hits: int = 0
    tries: int = 0
    _hits_squared: int = 0
    _tries_squared: int = 0
    _products: int = 0

    def add(self, hits: int, tries: int) -> None:
        if tries:
            self.clusters += 1
            self.hits += hits
            self.tries += tries
            self._hits_squared += hits * hits
            self._tries_squared += tries * tries
            self._products += hits * tries

    @property
    def share(self) -> float | None:
        return self.hits / self.tries if self.tries else None

    def interval(self) -> tuple[float, float] | None:
        """The interval for the share. It is None for a single cluster, which cannot show how clusters differ."""
        if self.clusters < 2:
            return None
        share = self.hits / self.tries
        # A kind of cluster that makes up this share of all could have been missed, and could have any result.
        unmet = 1 - ((1 - LEVEL) / 2) ** (1 / self.clusters)
        low, high = self._wilson(share)
        return min(low, share * (1 - unmet)), max(high, share + (1 - share) * unmet)

    def _wilson(self, share: float) -> tuple[float, float]:
        """Wilson's interval, at the sample size that the cluster-robust variance implies."""
        hits, tries, clusters = self.hits, self.tries, self.clusters
        # The sum over clusters of (hits - share * tries) squared, times the total tries squared.
        spread = tries**2 * self._hits_squared - 2 * hits * tries * self._products + hits**2 * self._tries_squared
        if not spread:
            return share, share
        variance = clusters * spread / ((clusters - 1) * tries**4)
        pull = student_t(clusters - 1) ** 2 * variance / (share * (1 - share))
        half = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return max(0.0, (share + pull / 2 - half) / (1 + pull)), min(1.0, (share + pull / 2 + half) / (1 + pull))


@cache
def student_t(freedom: int) -> float:
    """The t beyond which 1 - LEVEL of the distribution lies, in its two tails together."""
    from scipy.special import stdtrit  # Late, because it is slow to import and workers never need it.

    return float(stdtrit(freedom, (1 + LEVEL) / 2))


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
