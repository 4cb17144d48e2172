"""All that a report says, frozen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from django.db.models import Avg, Count
from django.utils import timezone
from pydantic import TypeAdapter

from opinions.features import OVERALL
from opinions.summary.ballots import REVIEW, Kind
from opinions.summary.shares import Tally, difference_p
from opinions.summary.verdicts import LEAST_VOTES, holm
from products.counting import identity
from products.models import Product, Site, Vote
from products.models.texts import whole
from products.reports.choices import Choices
from products.summaries import build, evidence
from products.summaries.shapes import Summary

_DEFAULT_PERIOD = timedelta(days=182)
_QUOTED_FEATURES = 6
_LONGEST_QUOTE = 240
_PICTURE = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")  # The fonts have no emoji.
_ROWS_A_READ = 5000


@dataclass(frozen=True)
class Change:
    feature: str
    before: Tally
    now: Tally
    is_real: bool


@dataclass(frozen=True)
class Periods:
    before: date
    since: date
    until: date
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Fix:
    """`gap` is how many stars lower the reviews with this complaint are. `cost` spreads that over all."""

    feature: str
    complaints: int
    gap: float
    cost: float


@dataclass(frozen=True)
class Quote:
    text_id: int
    feature: str
    value: int
    words: str
    language: str


@dataclass(frozen=True)
class Snapshot:
    """The summary's first product is the focus, unless the report is on a whole `category`."""

    summary: Summary
    periods: Periods | None
    fixes: tuple[Fix, ...]
    quotes: tuple[Quote, ...]
    methods: tuple[str, ...]
    made_on: date
    language: str
    category: str = ""


AS_JSON = TypeAdapter(Snapshot)
# One row of the sheet of opinions: the text's id, then product, feature, value, words, date, stars, source, language,
# and last the markers that an erasure would know the text by.
OpinionRow = list[Any]


def take(choices: Choices) -> tuple[Snapshot, Iterator[OpinionRow]]:
    products, filters = choices.resolve()
    site = Site.get()
    summary = build.summary(products, filters, site)
    methods = {
        stamp
        for code, stamp in site.analyzed_with.items()
        if any(code in p.languages for p in summary.products)
    }
    found = (
        _periods(site, products[0], summary),
        _fixes(site, summary),
        tuple(_quotes(site, summary, choices.language)),
    )
    return Snapshot(
        summary,
        *found,
        tuple(sorted(methods)),
        timezone.localdate(),
        choices.language,
        "" if choices.products else products[0].category.name,
    ), _opinions(site, summary)


def _periods(site: Site, focus: Product, summary: Summary) -> Periods | None:
    """The chosen period against the one of equal length before it. With none chosen, the last half year."""
    filters, months = summary.filters, summary.products[0].months
    if not months:
        return None
    until = filters.until or (max(months) + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    since = filters.since or until - _DEFAULT_PERIOD
    before = date.fromordinal(max(1, 2 * since.toordinal() - until.toordinal() - 1))
    spans = (before, date.fromordinal(max(1, since.toordinal() - 1))), (since, until)
    old, new = (
        build.summary([focus], replace(filters, since=first, until=last), site).products[0].tallies
        for first, last in spans
    )
    judged = [
        r.feature
        for r in summary.features
        if min(side.get(r.feature, Tally()).decided for side in (old, new)) >= LEAST_VOTES
    ]
    real = holm({feature: difference_p(old[feature], new[feature]) for feature in judged})
    return Periods(
        before, since, until, tuple(Change(f, old[f], new[f], f in real) for f in judged)
    )


def _fixes(site: Site, summary: Summary) -> tuple[Fix, ...]:
    focus = summary.products[0]
    starred = summary.filters.votes(site).filter(
        product=focus.id, text__stars__isnull=False, text__is_comment=False
    )
    everyone = starred.filter(kind=Kind.TEXT, feature=REVIEW).aggregate(
        count=Count("*"), stars=Avg("text__stars")
    )
    complaints = (
        starred.filter(kind=Kind.OPINION, value=-1)
        .values_list("feature")
        .annotate(n=Count("*"), stars=Avg("text__stars"))
    )
    fixes = []
    for feature, count, stars in complaints:
        others = everyone["count"] - count
        if feature != OVERALL and feature in focus.tallies and min(count, others) >= LEAST_VOTES:
            gap = (everyone["stars"] * everyone["count"] - stars * count) / others - stars
            fixes.append(
                Fix(
                    feature,
                    count,
                    round(gap, 2),
                    round(gap * count / everyone["count"], 3),
                )
            )
    return tuple(sorted(fixes, key=lambda fix: (-fix.cost, fix.feature)))


def _quotes(site: Site, summary: Summary, language: str) -> Iterator[Quote]:
    focus = summary.products[0]
    features = sorted(
        focus.tallies.keys() - {OVERALL},
        key=lambda feature: (-focus.tallies[feature].total, feature),
    )
    used: set[str] = set()
    for feature in features[:_QUOTED_FEATURES]:
        for value in (1, -1):
            votes = evidence.Selection(focus.id, Kind.OPINION, feature, value).votes(
                site, summary.filters
            )
            short = [
                quote
                for quote in evidence.page(votes, reader=language).quotes
                if len(quote.words) <= _LONGEST_QUOTE
                and quote.words not in used
                and not _PICTURE.search(quote.words)
            ]
            used |= {quote.words for quote in short[:1]}
            yield from (
                Quote(quote.text.pk, feature, value, quote.words, quote.text.language)
                for quote in short[:1]
            )


def _opinions(site: Site, summary: Summary) -> Iterator[OpinionRow]:
    """A few at a time, so that neither memory nor a read lock is held for long."""
    columns = (
        "text",
        "start",
        "end",
        "text__title",
        "text__body",
        "date",
        "text__stars",
        "source",
        "language",
        "text__identity",
        "text__writer",
    )
    for product in summary.products:
        for feature in (
            row.feature for row in summary.features if row.by_product[product.slug].total
        ):
            for value in (1, -1, 0):
                votes = evidence.Selection(product.id, Kind.OPINION, feature, value).votes(
                    site, summary.filters
                )
                ids = list(votes.values_list("pk", flat=True))
                for first in range(0, len(ids), _ROWS_A_READ):
                    rows = Vote.objects.filter(
                        pk__in=ids[first : first + _ROWS_A_READ]
                    ).values_list(*columns)
                    for text, start, end, title, body, day, stars, source, language, *keys in rows:
                        words = whole(title, body)[start:end]
                        yield [
                            text,
                            product.name,
                            feature,
                            value,
                            words,
                            day and day.isoformat(),
                            stars,
                            source,
                            language,
                            *keys,
                            identity.erasure_marker(identity.words_of(body), keys[1]),
                        ]
