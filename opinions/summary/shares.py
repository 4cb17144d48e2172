"""Shares of positive votes, and how sure they are."""

from dataclasses import dataclass
from math import erfc, sqrt

Z = 1.959963984540054


@dataclass(frozen=True, slots=True)
class Tally:
    """Votes on one feature of one product. `weighted` is a share and its effective sample size."""

    positive: int = 0
    negative: int = 0
    neutral: int = 0
    weighted: tuple[float, float] | None = None

    @property
    def decided(self) -> int:
        return self.positive + self.negative

    @property
    def total(self) -> int:
        return self.decided + self.neutral

    @property
    def size(self) -> float:
        return self.weighted[1] if self.weighted else self.decided

    @property
    def share(self) -> float | None:
        if self.weighted:
            return self.weighted[0]
        return self.positive / self.decided if self.decided else None

    @property
    def low(self) -> float | None:
        return None if self.share is None else wilson(self.share, self.size)[0]

    @property
    def high(self) -> float | None:
        return None if self.share is None else wilson(self.share, self.size)[1]


def wilson(share: float, size: float) -> tuple[float, float]:
    """The 95% Wilson interval."""
    middle = share + Z**2 / (2 * size)
    reach = Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    return max(0.0, min(share, (middle - reach) / scale)), min(
        1.0, max(share, (middle + reach) / scale)
    )


def difference_p(first: Tally, second: Tally) -> float:
    """The two-sided p-value of the pooled z-test of two proportions."""
    if first.share is None or second.share is None or first.share == second.share:
        return 1.0
    pooled = (first.share * first.size + second.share * second.size) / (first.size + second.size)
    error = sqrt(pooled * (1 - pooled) * (1 / first.size + 1 / second.size))
    return erfc(abs(first.share - second.share) / error / sqrt(2))
