"""95% intervals for a share whose observations come in clusters."""

import math
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

LEVEL = 0.95
_EXACT_UP_TO = 1000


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
        # Clusters that agree prove little: a kind this common, with any result at all, may not have been met.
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
    if freedom > _EXACT_UP_TO:
        z = NormalDist().inv_cdf((1 + LEVEL) / 2)
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < LEVEL else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) * tan(angle)), by the finite series for whole degrees of freedom."""
    odd = freedom % 2
    term, series = math.cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / math.pi * (angle + math.sin(angle) * series) if odd else math.sin(angle) * series
