"""The one typed summary that pages, JSON, charts and reports are all made from."""

from dataclasses import dataclass
from datetime import date

from opinions.features import OVERALL
from opinions.summary.shares import Tally
from opinions.summary.verdicts import Verdict
from products.summaries.filters import Filters


@dataclass(frozen=True)
class ProductSummary:
    """`grades` count reviews from very negative to very positive. Months are their first days."""

    id: int
    slug: str
    name: str
    is_sample: bool
    reviews: int
    comments: int
    grades: tuple[int, ...]
    unread: int
    failed: int
    waiting: int
    undated: int
    months: dict[date, int]
    languages: dict[str, int]
    sources: dict[str, int]
    left_out: dict[str, int]
    tallies: dict[str, Tally]
    trend: dict[date, Tally]
    named: dict[int, int]

    @property
    def overall(self) -> Tally:
        return self.tallies.get(OVERALL, Tally())

    @property
    def texts(self) -> int:
        return self.reviews + self.comments


@dataclass(frozen=True)
class FeatureRow:
    """`by_product` is keyed by slug. `own_label` is the name that staff gave the feature, if any."""

    feature: str
    own_label: str
    verdict: Verdict
    by_product: dict[str, Tally]


@dataclass(frozen=True)
class Wins:
    """Texts that prefer the winner, by whose review they are: the winner's, the loser's, or neither's."""

    winner: str
    loser: str
    feature: str
    at_home: int
    away: int
    elsewhere: int

    @property
    def count(self) -> int:
        return self.at_home + self.away + self.elsewhere


@dataclass(frozen=True)
class Switches:
    left: str
    joined: str
    count: int


@dataclass(frozen=True)
class Hearsay:
    """What reviews of one product say of another. It is in neither's shares."""

    about: str
    in_reviews_of: str
    feature: str
    tally: Tally


@dataclass(frozen=True)
class Summary:
    products: tuple[ProductSummary, ...]
    features: tuple[FeatureRow, ...]
    head_to_head: tuple[Wins, ...]
    switches: tuple[Switches, ...]
    hearsay: tuple[Hearsay, ...]
    filters: Filters

    def product(self, slug: str) -> ProductSummary:
        return next(product for product in self.products if product.slug == slug)

    def row(self, feature: str) -> FeatureRow | None:
        return next((row for row in self.features if row.feature == feature), None)

    @property
    def period(self) -> tuple[date, date] | None:
        months = [month for product in self.products for month in product.months]
        return (min(months), max(months)) if months else None
