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
        return self.bounds() if self.clusters > 1 else None

    def bounds(self) -> tuple[float, float]:
        """The interval, for any number of clusters from one. With one it rules out almost nothing."""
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
    if len(units) < 2:
        return None
    return _jackknifed(*_shares(units))


def difference_interval(a: Sequence[tuple[float, float]], b: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """For one rate less another. Each side has the hits and tries of the same units, and some tries in all."""
    if min(sum(1 for _, tries in side if tries) for side in (a, b)) < 2:
        return -1.0, 1.0
    (ours, ours_without), (theirs, theirs_without) = _shares(a), _shares(b)
    return _jackknifed(ours - theirs, [one - other for one, other in zip(ours_without, theirs_without, strict=True)])


def _shares(units: Sequence[tuple[float, float]]) -> tuple[float, list[float]]:
    """The share over all the units, and with each one left out."""
    total, size = (math.fsum(column) for column in zip(*units, strict=True))
    return total / size, [(total - part) / (size - number) for part, number in units]


def _jackknifed(whole: float, without_each: Sequence[float]) -> tuple[float, float]:
    """The jackknife holds up when a few large units outweigh the rest."""
    count, spread = len(without_each), math.fsum((each - whole) ** 2 for each in without_each)
    half = student_t(count - 1) * math.sqrt(spread * (count - 1) / count + UNSEEN / count**2)
    return max(-1.0, whole - half), min(1.0, whole + half)
