"""Keeps votes and their totals in step. Each function runs inside `writing()`.

New votes belong to the next generation, and each total holds the change that they will make.
Publishing adds the changes and moves to that generation at once, so nobody sees half an import.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Count, F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from opinions.features import OVERALL
from opinions.summary.ballots import Kind
from products.models import Product, Site, Total, Vote, bulk

TotalKey = tuple[int, int, str, int, int]
KEY = ("product_id", "kind", "feature", "value", "other")
FACETS = ("month", "language", "source")
_DECIDING = (*KEY, *FACETS, "excluded")
COLUMNS = (
    *_DECIDING,
    *(
        "text_id",
        "date",
        "verified",
        "weight",
        "clarity",
        "start",
        "end",
        "target_start",
        "target_end",
        "born",
    ),
)


def total_keys(vote: Sequence[Any]) -> Iterator[TotalKey]:
    """The totals that a vote adds to. It starts with the KEY and FACETS columns."""
    product, kind, feature, value, other, month, language, source = vote[:8]
    yield product, kind, feature, value, other
    if kind == Kind.TEXT:
        yield product, Kind.MONTH, str(month), 0, 0
        yield product, Kind.LANGUAGE, language, 0, 0
        yield product, Kind.SOURCE, source, 0, 0
    elif month and kind == Kind.OPINION and feature == OVERALL:
        yield product, Kind.TREND, str(month), value, 0


def _tally(votes: Iterable[Sequence[Any]]) -> Counter[TotalKey]:
    return Counter(
        key for vote in votes if not vote[len(_DECIDING) - 1] for key in total_keys(vote)
    )


def _stored(votes: QuerySet[Vote]) -> Counter[TotalKey]:
    tally: Counter[TotalKey] = Counter()
    for *vote, count in (
        votes.filter(excluded=False).values_list(*KEY, *FACETS).annotate(Count("pk")).order_by()
    ):
        tally.update(dict.fromkeys(total_keys(vote), count))
    return tally


def _adjust(published: Counter[TotalKey], upcoming: Counter[TotalKey]) -> None:
    """Takes how the counts of the published and of the next generation change."""
    rows = [
        (*key, published[key], upcoming[key] - published[key]) for key in {*published, *upcoming}
    ]
    bulk.add(Total, KEY, ("count", "change"), sorted(row for row in rows if any(row[-2:])))


def replace_votes(site: Site, text_ids: Collection[int], votes: Sequence[Sequence[Any]]) -> None:
    """`votes` hold the COLUMNS."""
    upcoming, current = (
        _tally(votes),
        Vote.objects.filter(text__in=text_ids).exclude(died__isnull=False),
    )
    if current.exists():
        upcoming.subtract(_stored(current))
        current.filter(born__gt=site.generation).delete()
        current.update(died=site.generation + 1)
    bulk.insert(Vote, COLUMNS, votes)
    _adjust(Counter(), upcoming)


def detach(site: Site, text_ids: Collection[int]) -> None:
    """The texts' votes count until the next generation, but no longer lead to any words."""
    replace_votes(site, text_ids, [])
    Vote.objects.filter(text__in=text_ids).update(text=0)


def withdraw(site: Site, text_ids: Collection[int]) -> None:
    """Takes texts out of the counts now, without waiting for the next generation."""
    votes = Vote.objects.filter(text__in=text_ids)
    published: Counter[TotalKey] = Counter()
    upcoming: Counter[TotalKey] = Counter()
    published.subtract(_stored(votes.published(site.generation)))
    upcoming.subtract(_stored(votes.filter(died=None)))
    votes.delete()
    _adjust(published, upcoming)
    _count_texts({key[0] for key in published})


def publish(site: Site) -> None:
    changed = Total.objects.exclude(change=0)
    products = set(changed.values_list("product", flat=True))
    changed.update(count=F("count") + F("change"), change=0)
    site.generation += 1
    site.save(update_fields=["generation"])
    _count_texts(products)


def _count_texts(products: Collection[int]) -> None:
    texts = (
        Total.objects.filter(product=OuterRef("pk"), kind=Kind.TEXT)
        .values("product")
        .annotate(n=Sum("count"))
    )
    for ids in bulk.batched(products, 500):
        Product.objects.filter(pk__in=ids).update(
            text_count=Coalesce(Subquery(texts.values("n")), 0)
        )


def rebuild(site: Site, product: int) -> None:
    """Computes one product's totals afresh from its votes."""
    votes = Vote.objects.filter(product=product)
    Total.objects.filter(product=product).delete()
    _adjust(_stored(votes.published(site.generation)), _stored(votes.filter(died=None)))
    _count_texts([product])
