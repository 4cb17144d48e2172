"""A summary in plain sentences."""

from collections.abc import Iterable

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from opinions.features import OVERALL
from opinions.summary.verdicts import LEAD, LEAST_VOTES, TOO_CLOSE, TOO_FEW
from products.summaries import labels
from products.summaries.labels import isolated, listed, percent
from products.summaries.shapes import FeatureRow, ProductSummary, Summary

MOST_POINTS = 4


def label(row: FeatureRow) -> str:
    return labels.feature(row.feature, row.own_label)


def _features(rows: Iterable[FeatureRow]) -> str:
    return listed(row.own_label or label(row).lower() for row in rows)


def verdict(summary: Summary, row: FeatureRow) -> str:
    if row.verdict.leader:
        return _("%(product)s leads") % {
            "product": isolated(summary.product(row.verdict.leader).name)
        }
    return _("Too close to call") if row.verdict.kind == TOO_CLOSE else _("Too few opinions")


def headline(summary: Summary) -> str:
    overall = summary.features[0].verdict
    if len(summary.products) == 1:
        return _alone(summary.products[0])
    if overall.leader:
        return _("Overall, people like %(product)s more.") % {
            "product": isolated(summary.product(overall.leader).name)
        }
    if overall.kind == TOO_CLOSE:
        return _("Overall, it is too close to call.")
    return _("There are too few opinions for an overall verdict.")


def _alone(product: ProductSummary) -> str:
    if product.overall.decided < LEAST_VOTES:
        return _("There are too few opinions for an overall verdict.")
    values = {
        "share": percent(product.overall.share),
        "count": f"{product.overall.decided:,}",
        "product": isolated(product.name),
    }
    if product.overall.weighted:
        return _("Weighted, %(share)s of the opinions on %(product)s are positive.") % values
    return _("%(product)s is liked by %(share)s of the %(count)s people who took a side.") % values


def findings(summary: Summary) -> list[str]:
    """Who leads on what, and what cannot be called."""
    rows = [row for row in summary.features if row.feature != OVERALL]
    if len(summary.products) == 1:
        return _strengths(summary.products[0], rows)
    sentences = [
        _("%(product)s leads on %(features)s.")
        % {"product": isolated(product.name), "features": _features(led)}
        for product in summary.products
        if (
            led := [
                row
                for row in rows
                if row.verdict.kind == LEAD and row.verdict.leader == product.slug
            ]
        )
    ]
    if close := [row for row in rows if row.verdict.kind == TOO_CLOSE]:
        sentences.append(_("Too close to call: %(features)s.") % {"features": _features(close)})
    elif not sentences and any(row.verdict.kind == TOO_FEW for row in rows):
        sentences.append(_("No feature has enough opinions on two of these products."))
    return sentences


def _strengths(product: ProductSummary, rows: list[FeatureRow]) -> list[str]:
    """Only where the whole interval lies on one side of a half."""
    judged = [
        (row, row.by_product[product.slug])
        for row in rows
        if row.by_product[product.slug].decided >= LEAST_VOTES
    ]
    praised = [row for row, tally in judged if (tally.low or 0) > 0.5][:MOST_POINTS]
    blamed = [row for row, tally in judged if (tally.high or 0) < 0.5][:MOST_POINTS]
    sentences = (
        [_("Mostly praised: %(features)s.") % {"features": _features(praised)}] if praised else []
    )
    return sentences + (
        [_("Mostly criticized: %(features)s.") % {"features": _features(blamed)}] if blamed else []
    )


def texts(product: ProductSummary) -> str:
    reviews = ngettext("%(count)s review", "%(count)s reviews", product.reviews) % {
        "count": f"{product.reviews:,}"
    }
    comments = ngettext("%(count)s comment", "%(count)s comments", product.comments) % {
        "count": f"{product.comments:,}"
    }
    return (
        listed([reviews, comments])
        if product.reviews and product.comments
        else comments
        if product.comments
        else reviews
    )


def basis(summary: Summary) -> str:
    weighted = " " + _("Shares are weighted. Counts and the trend are not.")
    return _sample(summary) + weighted * summary.filters.weighted


def _sample(summary: Summary) -> str:
    parts = [
        _("%(texts)s of %(product)s") % {"texts": texts(p), "product": isolated(p.name)}
        for p in summary.products
    ]
    values = {"texts": _("; ").join(parts)}
    if not summary.period:
        return _("Based on %(texts)s. They carry no exact dates.") % values
    first, last = (format_date(month, "F Y") for month in summary.period)
    return _("Based on %(texts)s. Those with dates run from %(first)s to %(last)s.") % (
        values | {"first": first, "last": last}
    )


def top_points(
    summary: Summary, product: ProductSummary, value: int
) -> list[tuple[FeatureRow, int]]:
    """The features most often praised (1) or criticized (-1), with their counts."""
    tallies = (
        (row, row.by_product[product.slug]) for row in summary.features if row.feature != OVERALL
    )
    counted = [(row, tally.positive if value > 0 else tally.negative) for row, tally in tallies]
    return sorted((point for point in counted if point[1]), key=lambda point: -point[1])[
        :MOST_POINTS
    ]
