"""A first pass over a document. It settles what only a whole column can tell, or asks."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from products.catalog.shelf import digest
from products.errors import InputError
from products.imports import values
from products.imports.crawl import Crawl, Row
from products.imports.files import Document
from products.imports.layouts import FIELDS, plain, shape_of
from products.imports.options import Options, QuestionError
from products.models import ColumnMapping

_SAMPLED_ROWS = 2000
_PHONE_NUMBER = re.compile(r"[\d+() -]{7,}")
_SCALES = (10, 100)
_LEAST_ROWS_TO_JUDGE = 20


@dataclass(frozen=True)
class Survey:
    """`answers` are the admin's `columns`, remembered under `key`. `titles` holds each id's commonest."""

    document: Document
    key: str
    answers: dict[str, str]
    columns: dict[str, str]
    rows: int
    is_product_file: bool
    date_order: str
    scale: float
    titles: dict[str, str] = field(default_factory=dict)


def headers_key(headers: tuple[str, ...]) -> str:
    return digest(*sorted(map(plain, headers)))


def first_headers(crawl: Crawl, document: Document) -> tuple[str, ...]:
    rows = islice(crawl.records(document, {}), 100)
    return tuple(dict.fromkeys(header for record in rows for header in record.cells if header))


def survey(crawl: Crawl, document: Document, options: Options) -> Survey:
    headers = first_headers(crawl, document)
    key = headers_key(headers)
    remembered = ColumnMapping.objects.filter(headers=key).first()
    columns = answers = (remembered.columns if remembered else {}) | options.columns
    sample = list(islice(crawl.rows(document, columns), _SAMPLED_ROWS))
    if not sample:
        raise InputError(f"{document.name or 'The file'} has no rows.")
    headers = tuple(
        dict.fromkeys((*headers, *(header for row in sample for header in row.headers if header)))
    )
    _check_answers(options.columns, headers)
    fields = {
        name: found
        for row in reversed(sample)
        for name, found in shape_of(row.headers, tuple(columns.items())).fields.items()
    }
    is_product_file = _is_product_file(fields, sample, headers)
    columns = (
        _as_product_file(fields) if is_product_file else _inferred(fields, sample, options)
    ) | columns
    ratings: Counter[str] = Counter()
    dates: set[tuple[int, int, int]] = set()
    titles: dict[str, Counter[str]] = defaultdict(Counter)
    count, names_products = 0, bool(options.products)
    for count, row in enumerate(crawl.rows(document, columns), 1):  # noqa: B007
        cells = row.cells
        names_products = names_products or not cells.keys().isdisjoint(
            {"listing", "product", "products"}
        )
        if "stars" in cells and "best" not in cells and len(ratings) < 1000:
            ratings[cells["stars"]] += 1
        if parts := values.date_parts(cells.get("date", "")):
            dates.add(parts)
        if "listing" in cells and "product" in cells and not is_product_file:
            titles[cells["listing"]][cells["product"]] += 1
    if not names_products:
        raise QuestionError(
            "The file names no product. Say which it is about (--product), or which column holds it (--map product=COLUMN)."
        )
    order = options.date_order or _date_order(dates, fields.get("date", ("date",))[0])
    scale = options.scale or _scale(ratings, fields.get("stars", ("rating",))[0])
    commonest = {
        listing: max(sorted(seen), key=seen.__getitem__) for listing, seen in titles.items()
    }
    return Survey(document, key, answers, columns, count, is_product_file, order, scale, commonest)


def _check_answers(columns: dict[str, str], headers: tuple[str, ...]) -> None:
    for name, header in columns.items():
        if name not in FIELDS:
            raise InputError(f"There is no field “{name}”. The fields are: {', '.join(FIELDS)}.")
        if header and plain(header) not in map(plain, headers):
            raise QuestionError(
                f"The file has no column “{header}”. Its columns are: {', '.join(headers[:40])}."
            )


def _is_product_file(
    fields: dict[str, tuple[str, ...]], sample: list[Row], headers: tuple[str, ...]
) -> bool:
    is_known = bool(sample[0].layout.when)
    if fields.keys() & {"text", "html"} or (is_known and "writer" in fields):
        return False
    ids = [row.cells.get("listing") or row.cells.get("id") for row in sample]
    is_named = fields.keys() & {"product", "title", "name"} and (
        is_known or fields.keys().isdisjoint({"writer", "date", "verified"})
    )
    if (
        is_named
        and all(ids[:1])
        and len(set(ids)) > 0.9 * len(ids)
        and (fields.keys() & {"listing", "brand", "category"} or len(headers) == 2)
    ):
        return True
    if all(row.fault for row in sample):
        raise InputError(f"No row can be read. Row {sample[0].number}: {sample[0].fault}")
    listed = ", ".join(header[:40] for header in headers[:40])
    raise QuestionError(
        f"No column is known to hold the review's text. Say which does (--map text=COLUMN). The columns are: {listed}."
    )


def _as_product_file(fields: dict[str, tuple[str, ...]]) -> dict[str, str]:
    wanted = {
        "listing": ("listing", "id"),
        "product": ("product", "title", "name"),
        "listing_url": ("listing_url", "url"),
    }
    return {
        name: found[0]
        for name, choices in wanted.items()
        if (found := next((fields[c] for c in choices if c in fields), ()))
    }


def _inferred(
    fields: dict[str, tuple[str, ...]], sample: list[Row], options: Options
) -> dict[str, str]:
    """What a person would make of "name", "id" and "timestamp" after a look at the rows."""
    columns = {}
    if "name" in fields and "product" not in fields and not options.products:
        if (
            "writer" not in fields
            and not _repeats(sample, "name")
            and not all(_is_model(row.cells.get("name", "1")) for row in sample)
        ):
            raise QuestionError(
                f"Does the column “{fields['name'][0]}” hold the product or the writer? "
                f"Answer with --map product={fields['name'][0]} or --map writer={fields['name'][0]}."
            )
        columns["product"] = fields["name"][0]
    elif "name" in fields and "writer" not in fields:
        columns["writer"] = fields["name"][0]
    if (
        "product" in fields
        and all(_PHONE_NUMBER.fullmatch(row.cells.get("product", "0000000")) for row in sample)
        and plain(fields["product"][0]) == "phone"
    ):
        columns["product"] = ""
    if "id" in fields and plain(fields["id"][0]) == "id" and _repeats(sample, "id"):
        columns |= {"id": ""} | ({} if "listing" in fields else {"listing": fields["id"][0]})
    if [plain(name) for name in fields.get("date", ())] == ["timestamp"] and _is_crawl_time(sample):
        columns["date"] = ""
    return columns


def _is_model(name: str) -> bool:
    """As "Pixel 8" is, and neither a person's name nor "user123"."""
    return bool(re.search(r" \w{0,2}\d", name))


def _repeats(sample: list[Row], name: str) -> bool:
    """Whether different texts mostly share their value in this field, as they share a product."""
    pairs = {
        (row.cells[name], row.cells.get("text"), row.cells.get("product"))
        for row in sample
        if name in row.cells
    }
    return (
        len({(value, product) for value, _, product in pairs}) <= 0.5 * len(pairs)
        and len(pairs) > 3
    )


def _is_crawl_time(sample: list[Row]) -> bool:
    days = set()
    for row in sample:
        with suppress(ValueError):
            days.add(values.day(row.cells.get("date", ""), values.DAY_FIRST)[0])
    return len(sample) >= _LEAST_ROWS_TO_JUDGE and len(days) == 1 and not sample[0].layout.when


def _date_order(dates: set[tuple[int, int, int]], header: str) -> str:
    day_first = sum(first > 12 >= second for first, second, _ in dates)
    month_first = sum(second > 12 >= first for first, second, _ in dates)
    doubtful = [date for date in sorted(dates) if date[0] != date[1] and max(date[:2]) <= 12]
    # A stray date of the other order is a bad row. Many of them are a mixed column.
    if (not doubtful and not (day_first and month_first)) or max(day_first, month_first) > 10 * min(
        day_first, month_first
    ):
        return values.MONTH_FIRST if month_first > day_first else values.DAY_FIRST
    example = "/".join(map(str, (doubtful or sorted(dates))[0]))
    raise QuestionError(
        f"In the column “{header}”, does {example} put the day or the month first? Answer with --date-order DMY or MDY."
    )


def _scale(ratings: Counter[str], header: str) -> float:
    plain_values: Counter[float] = Counter()
    for cell, count in ratings.items():
        with suppress(ValueError):
            value, own_scale = values.rating(cell)
            plain_values[value] += 0 if own_scale else count
    high = {value: count for value, count in plain_values.items() if value > 5 and count}
    share = sum(high.values()) / max(1, plain_values.total())
    if share < 0.05 or (sum(high.values()) == 1 and plain_values.total() > 2):
        return 5
    scale = next((scale for scale in _SCALES if scale * 0.7 < max(high) <= scale), None)
    if scale and share >= 0.4:
        return scale
    if sum(high.values()) == 2 and share < 0.4:
        return 5
    raise QuestionError(
        f"The ratings in the column “{header}” go up to {max(high):g}. What is the best possible? Answer with --scale."
    )
