"""Reads counts: the stored totals, or with filters the same totals from the votes' index."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.db.models import Count, F, Sum

from opinions.features import OVERALL
from opinions.summary.ballots import Kind
from opinions.summary.shares import Tally
from products.counting.ledger import FACETS, KEY, TotalKey, total_keys
from products.models import Site, Total
from products.summaries.filters import Filters

SHOWN_KINDS = tuple(kind for kind in Kind if kind != Kind.TERM)
_PAIRED_KINDS = (Kind.WIN, Kind.SWITCH, Kind.HEARSAY, Kind.NAMED, Kind.LEFT_OUT)


@dataclass
class Counts:
    """For each (product, kind): the count of each (feature, value, other)."""

    rows: dict[tuple[int, int], Counter[tuple[str, int, int]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    # For each (product, feature, value): the sum of its votes' weights, and of their squares.
    weights: dict[tuple[int, str, int], tuple[float, float]] = field(default_factory=dict)

    def add(self, keys: Iterable[TotalKey], count: int) -> None:
        for product, kind, feature, value, other in keys:
            self.rows[product, kind][feature, value, other] += count

    def by_feature(self, product: int, kind: Kind) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for (feature, _, _), count in self.rows[product, kind].items():
            totals[feature] += count
        return dict(totals.most_common())

    def tallies(self, product: int, kind: Kind = Kind.OPINION, other: int = 0) -> dict[str, Tally]:
        rows = self.rows[product, kind]
        return {
            name: Tally(
                rows[name, 1, other],
                rows[name, -1, other],
                rows[name, 0, other],
                self._weighted(product, name) if kind == Kind.OPINION else None,
            )
            for name in sorted({feature for feature, _, second in rows if second == other})
        }

    def _weighted(self, product: int, feature: str) -> tuple[float, float] | None:
        """With Kish's effective sample size."""
        (up, up_squares), (down, down_squares) = (
            self.weights.get((product, feature, v), (0, 0)) for v in (1, -1)
        )
        return (
            (up / (up + down), (up + down) ** 2 / (up_squares + down_squares))
            if up + down
            else None
        )


def read(
    site: Site, products: Collection[int], filters: Filters, kinds: Collection[Kind] = SHOWN_KINDS
) -> Counts:
    counts = Counts()
    if filters:
        _from_votes(counts, site, products, filters)
        return counts
    totals = Total.objects.filter(product__in=products, kind__in=kinds, count__gt=0)
    for product, kind, feature, value, other, count in totals.values_list(*KEY, "count"):
        counts.rows[product, kind][feature, value, other] = count
    return counts


def _from_votes(counts: Counts, site: Site, products: Collection[int], filters: Filters) -> None:
    """Most votes are opinions on features. Those are counted in the index's order, with no sorting."""
    votes = filters.votes(site).filter(product__in=products).order_by()
    heft = (
        {"sum": Sum("weight"), "squares": Sum(F("weight") * F("weight"))}
        if filters.weighted
        else {}
    )
    opinions = (
        votes.filter(kind=Kind.OPINION).values_list(*KEY[:4]).annotate(count=Count("*"), **heft)
    )
    for product, kind, feature, value, count, *weights in opinions:
        counts.add([(product, kind, feature, value, 0)], count)
        if weights:
            counts.weights[product, feature, value] = weights[0], weights[1]
    dated = votes.filter(kind=Kind.OPINION, feature=OVERALL, month__gt=0).values_list(
        "product", "value", "month"
    )
    for product, value, month, count in dated.annotate(count=Count("*")):
        counts.add([(product, Kind.TREND, str(month), value, 0)], count)
    others = votes.filter(kind__in=(Kind.TEXT, *_PAIRED_KINDS)).values_list(*KEY, *FACETS)
    for *vote, count in others.annotate(count=Count("*")):
        counts.add(total_keys(vote), count)
