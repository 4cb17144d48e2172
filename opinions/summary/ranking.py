"""A Bradley-Terry ranking from direct comparisons, with a home advantage."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from opinions.summary.shares import Z

LEAST_CONTESTS = 5
_MOST_PRODUCTS = 200
_STEPS = 25


@dataclass(frozen=True)
class Contests:
    """`home` is 1 in reviews of the winner, -1 in reviews of the loser, and 0 elsewhere."""

    winner: int
    loser: int
    home: int
    count: int


@dataclass(frozen=True)
class Rank:
    """The chance of being preferred to an average product, on neutral ground."""

    product: int
    chance: float
    low: float
    high: float
    wins: int
    losses: int


def bradley_terry(contests: Iterable[Contests]) -> list[Rank]:
    """Owners favor what they bought, so one term takes up the edge of the reviewed product.

    Strengths have a standard normal prior, which keeps an unbeaten product's finite.
    """
    rows = sorted(contests, key=lambda row: (row.winner, row.loser, row.home))
    wins: Counter[int] = Counter()
    losses: Counter[int] = Counter()
    for row in rows:
        wins[row.winner] += row.count
        losses[row.loser] += row.count
    places = {
        product: place
        for place, (product, _) in enumerate((wins + losses).most_common(_MOST_PRODUCTS))
    }
    rows = [row for row in rows if row.winner in places and row.loser in places]
    if not rows:
        return []
    design = np.zeros((len(rows), len(places) + 1))
    for line, row in zip(design, rows, strict=True):
        line[[places[row.winner], places[row.loser], -1]] = 1, -1, row.home
    counts = np.array([row.count for row in rows])
    prior = np.diag([1.0] * len(places) + [0.1])
    strengths = np.zeros(len(prior))
    for _ in range(_STEPS):
        chance = _logistic(design @ strengths)
        curvature = design.T @ (design * (counts * chance * (1 - chance))[:, None]) + prior
        step = np.linalg.solve(curvature, design.T @ (counts * (1 - chance)) - prior @ strengths)
        strengths += step
        if np.abs(step).max() < 1e-6:
            break
    reach = Z * np.sqrt(np.diag(np.linalg.inv(curvature)))
    middle, low, high = (_logistic(strengths + shift).tolist() for shift in (0, -reach, reach))
    ranks = [Rank(p, middle[i], low[i], high[i], wins[p], losses[p]) for p, i in places.items()]
    return sorted(
        (r for r in ranks if r.wins + r.losses >= LEAST_CONTESTS), key=lambda rank: -rank.chance
    )


def _logistic(values: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-values)))
