"""A recommendation from the weights that a shopper gives to features."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from opinions.summary.shares import Tally
from opinions.summary.verdicts import ALPHA, LEAST_VOTES


@dataclass(frozen=True)
class Fit:
    product: str
    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Recommendation:
    """`skipped` are the weighted features on which some product has too few votes."""

    fits: tuple[Fit, ...]
    leader: str | None
    skipped: tuple[str, ...]


def recommend(
    page: Mapping[str, Mapping[str, Tally]], weights: Mapping[str, float]
) -> Recommendation:
    """The weighted mean of each product's shares.

    One writer often judges several features alike, so their errors are added as if they moved
    together. That can only widen the intervals.
    """
    wanted = [feature for feature, weight in weights.items() if weight > 0]
    usable = [
        f for f in wanted if f in page and all(t.decided >= LEAST_VOTES for t in page[f].values())
    ]
    skipped = tuple(feature for feature in wanted if feature not in usable)
    if not usable:
        return Recommendation((), None, skipped)
    total = sum(weights[feature] for feature in usable)
    scores, errors = {}, {}
    for product in page[usable[0]]:
        parts = [(weights[feature] / total, page[feature][product]) for feature in usable]
        scores[product] = sum(weight * (tally.share or 0) for weight, tally in parts)
        errors[product] = sum(weight * _error(tally) for weight, tally in parts)
    best, *others = ranked = sorted(scores, key=lambda product: (-scores[product], product))
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    strict = NormalDist().inv_cdf(1 - ALPHA / max(2, len(ranked) * len(others)))
    leads = all(
        scores[best] - scores[o] > strict * sqrt(errors[best] ** 2 + errors[o] ** 2) for o in others
    )
    fits = (
        Fit(p, scores[p], max(0, scores[p] - z * errors[p]), min(1, scores[p] + z * errors[p]))
        for p in ranked
    )
    return Recommendation(tuple(fits), best if leads and others else None, skipped)


def _error(tally: Tally) -> float:
    """Agresti and Coull's, which is not zero when all votes agree."""
    share = ((tally.share or 0) * tally.size + 2) / (tally.size + 4)
    return sqrt(share * (1 - share) / (tally.size + 4))
