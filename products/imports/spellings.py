"""What only a whole column can tell: how it orders a date's parts, and its best rating."""

from collections import Counter
from contextlib import suppress

from products.imports import values
from products.imports.options import QuestionError

_SCALES = (10, 100)


def date_order(dates: set[tuple[int, int, int]], header: str) -> str:
    if _may_begin_with_year(dates):
        raise QuestionError(
            f"In the column “{header}”, does {_example(min(dates))} put the year, the day or the month first?",
            "--date-order YMD, DMY or MDY",
        )
    day_first = sum(first > 12 >= second for first, second, _ in dates)
    month_first = sum(second > 12 >= first for first, second, _ in dates)
    doubtful = [date for date in sorted(dates) if date[0] != date[1] and max(date[:2]) <= 12]
    # A stray date of the other order is a bad row. Many of them are a mixed column.
    few, many = sorted((day_first, month_first))
    if not (doubtful or few) or many > 10 * few:
        return values.MONTH_FIRST if month_first > day_first else values.DAY_FIRST
    raise QuestionError(
        f"In the column “{header}”, does {_example((doubtful or sorted(dates))[0])} put the day or the month first?",
        "--date-order DMY or MDY",
    )


def _example(parts: tuple[int, int, int]) -> str:
    return "/".join(f"{part:02}" for part in parts)


def _may_begin_with_year(dates: set[tuple[int, int, int]]) -> bool:
    """Days vary more than years do."""
    if not dates or any(second > 12 or not 0 < third <= 31 for _, second, third in dates):
        return False
    firsts, _, thirds = zip(*dates, strict=True)
    return max(thirds) - min(thirds) > max(max(firsts) - min(firsts), 5)


def scale(ratings: Counter[str], header: str) -> float:
    plain, said = Counter[float](), Counter[float]()
    for cell, count in ratings.items():
        with suppress(ValueError):
            value, own_scale = values.rating(cell)
            (said if own_scale else plain)[own_scale or value] += count
    if not plain:
        return 5
    if (
        len(said) == 1
        and said.total() > plain.total()
        and max(said) >= max(plain)
        and max(said) <= 10
    ):
        return max(said)
    if best := _evident_scale(plain):
        return best
    raise QuestionError(
        f"The ratings in the column “{header}” go up to {max(plain):g}. What is the best possible?",
        "--scale",
    )


def _evident_scale(ratings: Counter[float]) -> float | None:
    if max(ratings) <= 1 and ratings.keys() not in ({0}, {1}):
        return None
    high = sum(count for value, count in ratings.items() if value > 5)
    share = high / ratings.total()
    if share < 0.05 or (high == 1 and ratings.total() > 2) or (high == 2 and share < 0.4):
        return 5
    fitting = (best for best in _SCALES if best * 0.7 < max(ratings) <= best)
    return next(fitting, None) if share >= 0.4 else None
