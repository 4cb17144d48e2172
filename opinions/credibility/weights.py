from math import log2

LIGHTEST, HEAVIEST = 0.33, 3.0


def weight(helpful: int | None, verified: bool | None, support: int) -> float:
    """`support` is agreeing replies less disputing ones. Bounded, so that no one text decides."""
    votes = min(1 + log2(1 + (helpful or 0)) / 5, 2)
    replies = 1 + 0.2 * max(-3, min(support, 2))
    return round(
        max(LIGHTEST, min(votes * replies * (0.6 if verified is False else 1), HEAVIEST)), 2
    )
