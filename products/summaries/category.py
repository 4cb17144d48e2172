"""A category at a glance."""

from collections import Counter
from dataclasses import dataclass

from opinions.features import OVERALL
from opinions.summary.ballots import Kind
from opinions.summary.ranking import Contests, Rank, bradley_terry
from opinions.summary.shares import Tally
from opinions.summary.verdicts import LEAST_VOTES
from products.models import Category, Product, Site
from products.summaries import build, counts, labels

MOST_RANKED = 60
_MAP_PRODUCTS, _MAP_FEATURES, _BEST = 15, 9, 3


@dataclass(frozen=True)
class CategorySummary:
    """`features` are keys with their labels, the most discussed first. `ranking` ends in each one's wins."""

    products: list[Product]
    features: list[tuple[str, str]]
    tallies: dict[int, dict[str, Tally]]
    ranking: list[tuple[Product, Rank, int]]

    @property
    def grid(self) -> list[tuple[Product, list[tuple[str, Tally]]]]:
        return [
            (p, [(key, self.tallies[p.pk].get(key, Tally())) for key, _ in self.features])
            for p in self.products[:_MAP_PRODUCTS]
        ]

    @property
    def best(self) -> list[tuple[str, str, list[tuple[Product, Tally]]]]:
        """By the low end of the interval, so that ten out of ten does not beat 480 out of 500."""
        lists = []
        for key, label in self.features:
            judged = [
                (p, t)
                for p in self.products
                if (t := self.tallies[p.pk].get(key)) and t.decided >= LEAST_VOTES
            ]
            liked = sorted(
                (pair for pair in judged if pair[1].positive > pair[1].negative),
                key=lambda pair: -(pair[1].low or 0),
            )
            lists += [(key, label, liked[:_BEST])] if liked else []
        return lists


def summarize(category: Category) -> CategorySummary:
    products = list(
        category.products.filter(text_count__gt=0, merged_into=None).order_by(
            "-text_count", "slug"
        )[:MOST_RANKED]
    )
    by_id = {product.pk: product for product in products}
    counted = counts.read(Site.get(), by_id, build.NO_FILTERS, (Kind.OPINION, Kind.WIN))
    own_labels, hidden = build.feature_settings({category.pk})
    tallies = {pk: counted.tallies(pk) for pk in by_id}
    voices: Counter[str] = Counter()
    for found in tallies.values():
        voices.update({key: tally.total for key, tally in found.items() if key not in hidden})
    keys = sorted(voices, key=lambda key: (key != OVERALL, -voices[key], key))[:_MAP_FEATURES]
    # One text may compare a pair on several features; only overall ones are independent contests.
    contests = [
        Contests(winner, loser, home, count)
        for winner in by_id
        for (feature, home, loser), count in counted.rows[winner, Kind.WIN].items()
        if loser in by_id and feature == OVERALL
    ]
    ranking = [
        (by_id[rank.product], rank, counted.by_feature(rank.product, Kind.WIN).get(OVERALL, 0))
        for rank in bradley_terry(contests)
    ]
    return CategorySummary(
        products,
        [(key, labels.feature(key, own_labels.get(key, ""))) for key in keys],
        tallies,
        ranking,
    )
