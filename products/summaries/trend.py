"""Overall votes over time, in periods long enough to mean something."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from opinions.summary.shares import Tally
from opinions.summary.verdicts import LEAST_VOTES
from products.summaries.shapes import ProductSummary, Summary

_MOST_POINTS = 18


@dataclass(frozen=True)
class Point:
    """From the month `first` through the month `last`, both as 202403."""

    label: str
    first: int
    last: int
    tally: Tally


def _points(product: ProductSummary, months: int) -> list[Point]:
    periods: dict[date, list[Tally]] = defaultdict(list)
    for month, tally in product.trend.items():
        periods[month.replace(month=(month.month - 1) // months * months + 1)].append(tally)
    points = []
    for start, tallies in sorted(periods.items()):
        label = {
            1: f"{start:%Y-%m}",
            3: f"{start.year} Q{start.month // 3 + 1}",
            12: str(start.year),
        }[months]
        sums = (
            sum(t.positive for t in tallies),
            sum(t.negative for t in tallies),
            sum(t.neutral for t in tallies),
        )
        first = start.year * 100 + start.month
        points.append(Point(label, first, first + months - 1, Tally(*sums)))
    return points


def lines(summary: Summary) -> list[tuple[ProductSummary, list[Point]]]:
    """By month, quarter or year: the shortest that leaves most votes in periods with enough of them."""
    for months in (1, 3, 12):
        found = [(product, _points(product, months)) for product in summary.products]
        kept = [
            (product, [p for p in points if p.tally.decided >= LEAST_VOTES])
            for product, points in found
        ]
        votes, kept_votes = (
            sum(p.tally.decided for _, points in side for p in points) for side in (found, kept)
        )
        if months == 12 or (
            kept_votes >= 0.8 * votes
            and len({p.label for _, points in kept for p in points}) <= _MOST_POINTS
        ):
            break
    return [(product, points) for product, points in kept if len(points) > 1]
