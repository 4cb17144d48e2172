"""Builds the summary of one product, or of several side by side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import permutations

from django.db.models import Count, Q, Sum
from django.utils.translation import gettext as _

from opinions.features import OVERALL
from opinions.summary.ballots import COMMENT, FAILED, REVIEW, UNREAD, Kind
from opinions.summary.shares import Tally
from opinions.summary.verdicts import verdicts
from products.errors import InputError
from products.models import FeatureSetting, Product, Site, Stage, Text, Total
from products.summaries import counts
from products.summaries.counts import Counts
from products.summaries.filters import Filters
from products.summaries.shapes import FeatureRow, Hearsay, ProductSummary, Summary, Switches, Wins

MOST_COMPARED = 4
NO_FILTERS = Filters()


def check_count(products: int) -> None:
    if not 2 <= products <= MOST_COMPARED:
        raise InputError(_("Choose from two to four products."))


def comparison(products: Sequence[Product], filters: Filters = NO_FILTERS) -> Summary:
    if len(set(products)) < len(products):
        raise InputError(_("A product cannot be compared with itself."))
    check_count(len(products))
    return summary(products, filters)


def summary(
    products: Sequence[Product], filters: Filters = NO_FILTERS, site: Site | None = None
) -> Summary:
    ids = [product.pk for product in products]
    counted, waiting = counts.read(site or Site.get(), ids, filters), _waiting(ids)
    labels, hidden = feature_settings({product.category_id for product in products})
    shown = tuple(_product(product, counted, waiting[product.pk], hidden) for product in products)
    pairs = list(permutations(sorted(shown, key=lambda product: product.slug), 2))
    return Summary(
        shown,
        _features(shown, labels),
        tuple(sorted(_wins(pairs, counted, hidden), key=lambda wins: -wins.count)),
        tuple(
            Switches(b.slug, a.slug, n)
            for a, b in pairs
            if (n := counted.rows[a.id, Kind.SWITCH][OVERALL, 0, b.id])
        ),
        tuple(
            Hearsay(a.slug, b.slug, feature, tally)
            for a, b in pairs
            for feature, tally in counted.tallies(a.id, Kind.HEARSAY, b.id).items()
            if feature not in hidden
        ),
        filters,
    )


def feature_settings(categories: set[int]) -> tuple[dict[str, str], set[str]]:
    """The labels that staff gave to features, and the features that they hid."""
    settings = list(FeatureSetting.objects.filter(category__in=categories).order_by("category"))
    return {s.feature: s.label for s in settings if s.label}, {
        s.feature for s in settings if s.is_hidden
    }


def _waiting(ids: list[int]) -> Counter[int]:
    """Texts that are stored but not in the published counts."""
    waiting: Counter[int] = Counter()
    if Text.objects.waiting().exists():
        unread = Text.objects.of_products(ids).filter(stage=Stage.TO_ANALYZE, method="")
        waiting.update(
            dict(
                unread.filter(~Q(listing=None))
                .values_list("listing__product")
                .annotate(Count("pk"))
            )
        )
        waiting.update(
            dict(
                unread.filter(listing=None)
                .values_list("thread__listings__product")
                .annotate(Count("pk", distinct=True))
            )
        )
    staged = (
        Total.objects.filter(product__in=ids, kind=Kind.TEXT)
        .values_list("product")
        .annotate(Sum("change"))
    )
    waiting.update({product: max(0, change) for product, change in staged})
    return waiting


def _month(number: str) -> date:
    return date(*divmod(int(number), 100), 1)


def _product(product: Product, counted: Counts, waiting: int, hidden: set[str]) -> ProductSummary:
    pk = product.pk
    texts, kinds, months = (
        counted.rows[pk, Kind.TEXT],
        counted.by_feature(pk, Kind.TEXT),
        counted.by_feature(pk, Kind.MONTH),
    )
    return ProductSummary(
        id=pk,
        slug=product.slug,
        name=product.name,
        is_sample=product.is_sample,
        reviews=kinds.get(REVIEW, 0),
        comments=kinds.get(COMMENT, 0),
        grades=tuple(texts[REVIEW, grade, 0] for grade in range(1, 6)),
        unread=texts[REVIEW, UNREAD, 0] + texts[COMMENT, UNREAD, 0],
        failed=texts[REVIEW, FAILED, 0] + texts[COMMENT, FAILED, 0],
        waiting=waiting,
        undated=months.pop("0", 0),
        months={_month(month): count for month, count in sorted(months.items())},
        languages=counted.by_feature(pk, Kind.LANGUAGE),
        sources=counted.by_feature(pk, Kind.SOURCE),
        left_out=counted.by_feature(pk, Kind.LEFT_OUT),
        tallies={
            feature: tally
            for feature, tally in counted.tallies(pk).items()
            if feature not in hidden
        },
        trend={_month(month): tally for month, tally in counted.tallies(pk, Kind.TREND).items()},
        named={other: count for (_, _, other), count in counted.rows[pk, Kind.NAMED].most_common()},
    )


def _features(
    products: tuple[ProductSummary, ...], labels: dict[str, str]
) -> tuple[FeatureRow, ...]:
    names = {OVERALL, *(feature for product in products for feature in product.tallies)}
    page = {
        name: {p.slug: p.tallies.get(name, Tally()) for p in products} for name in sorted(names)
    }
    judged = verdicts(page)
    order = sorted(
        page, key=lambda name: (name != OVERALL, -sum(tally.total for tally in page[name].values()))
    )
    return tuple(FeatureRow(name, labels.get(name, ""), judged[name], page[name]) for name in order)


def _wins(
    pairs: list[tuple[ProductSummary, ProductSummary]], counted: Counts, hidden: set[str]
) -> Iterator[Wins]:
    for winner, loser in pairs:
        # A tally's positive, negative and neutral are the same three values: 1, -1 and 0.
        for feature, split in counted.tallies(winner.id, Kind.WIN, loser.id).items():
            if feature not in hidden:
                yield Wins(
                    winner.slug, loser.slug, feature, split.positive, split.negative, split.neutral
                )
