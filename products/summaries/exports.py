"""A summary as JSON and as a table."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from opinions.summary.shares import Tally
from products.summaries import wording
from products.summaries.shapes import ProductSummary, Summary

_FORMULA = re.compile(r"'*(?:[\s\ufeff]*[=+\-@＝＋－＠]|[\t\r])")
_GRADES = ("very-negative", "negative", "neutral", "positive", "very-positive")


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def tally_json(tally: Tally) -> dict[str, Any]:
    shares = {"share": tally.share, "low": tally.low, "high": tally.high}
    counts = {"positive": tally.positive, "negative": tally.negative, "neutral": tally.neutral}
    return counts | {name: _rounded(value) for name, value in shares.items()}


def _product_json(product: ProductSummary) -> dict[str, Any]:
    return {
        "slug": product.slug,
        "name": product.name,
        "reviews": product.reviews,
        "comments": product.comments,
        "share": _rounded(product.overall.share),
        "grades": dict(zip(_GRADES, product.grades, strict=True)),
        "languages": product.languages,
        "not_analyzed": {
            "language": product.unread,
            "failed": product.failed,
            "waiting": product.waiting,
        },
        "left_out": product.left_out,
        "is_sample": product.is_sample,
    }


def as_json(summary: Summary) -> dict[str, Any]:
    return {
        "products": list(map(_product_json, summary.products)),
        "features": [
            {
                "feature": row.feature,
                "verdict": row.verdict.kind,
                "leader": row.verdict.leader,
                "by_product": {slug: tally_json(tally) for slug, tally in row.by_product.items()},
            }
            for row in summary.features
        ],
        "head_to_head": [
            {
                **{
                    "winner": wins.winner,
                    "loser": wins.loser,
                    "feature": wins.feature,
                    "count": wins.count,
                },
                "in_reviews_of": {
                    "winner": wins.at_home,
                    "loser": wins.away,
                    "neither": wins.elsewhere,
                },
            }
            for wins in summary.head_to_head
        ],
        "switches": [{"from": s.left, "to": s.joined, "count": s.count} for s in summary.switches],
        "filters": summary.filters.as_query(),
    }


def table(summary: Summary) -> Iterator[list[Any]]:
    yield [
        _("Feature"),
        _("Product"),
        _("Positive"),
        _("Negative"),
        _("Neutral"),
        _("Weighted") if summary.filters.weighted else _("Share positive"),
        _("Low"),
        _("High"),
        _("Verdict"),
    ]
    for row in summary.features:
        verdict = wording.verdict(summary, row) if len(summary.products) > 1 else ""
        for product in summary.products:
            yield [
                wording.label(row),
                product.name,
                *tally_json(row.by_product[product.slug]).values(),
                verdict,
            ]


def csv_lines(rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """With the mark that makes Excel read UTF-8, and with no cell that it would run as a formula."""
    yield "\ufeff"
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row
        )
        yield line.getvalue()


def unguarded(cell: str) -> str:
    """As it was before `csv_lines` wrote it."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
