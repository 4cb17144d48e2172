"""A first pass over a document. It settles what only a whole column can tell, or asks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from products.catalog.offers import digest
from products.errors import InputError
from products.imports import crawl, evidence, inference, values
from products.imports.blocks import Block, Spool, block_of, blocks_of
from products.imports.files import Document
from products.imports.headers import plain, scale
from products.imports.layouts import FIELDS, Fields
from products.imports.options import Options, QuestionError
from products.imports.records import GROUP, Record
from products.models import ColumnMapping

_SAMPLED_ROWS = 2000
_MOST_RATINGS = 1000
_MOST_SHOWN = 80
_ONLY_INFERRED = {"name", "group", "product_stars"}
_SCALES = (10, 100)


@dataclass(frozen=True)
class Survey:
    """`answers` are the admin's `columns`, remembered under `key`. `titles` holds each id's commonest."""

    document: Document
    key: str
    answers: dict[str, str]
    read_as: dict[str, str]
    blocks: Spool
    rows: int
    is_product_file: bool
    date_order: str
    scale: float
    titles: dict[str, str]


class _Opened:
    """A document's first records and its others. Only other columns make it start again."""

    def __init__(self, document: Document, columns: dict[str, str]) -> None:
        self.document, self.columns = document, columns
        self.recognize, self.rest = crawl.recognizer(columns), crawl.records(document, columns)
        self.first = list(islice(self.rest, _SAMPLED_ROWS))

    def with_columns(self, columns: dict[str, str]) -> "_Opened":
        return self if columns == self.columns else _Opened(self.document, columns)

    def shapes(self) -> tuple[Fields, Fields]:
        """The headers and the guesses for each field, from the first record that has any."""
        shapes = [self.recognize(names) for names in reversed(_header_rows(self.first))]
        return (
            {name: found for shape in shapes for name, found in shape.fields.items()},
            {name: found for shape in shapes for name, found in shape.guesses.items()},
        )

    def blocks(self) -> Iterator[Block]:
        return blocks_of(chain(self.first, self.rest), self.recognize)


def _header_rows(records: list[Record]) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(record.headers for record in records))


def headers_of(records: list[Record]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(chain.from_iterable(_header_rows(records)))))


def survey(document: Document, options: Options, spool_file: IO[bytes]) -> Survey:
    opened = _Opened(document, {})
    headers = headers_of(opened.first[:100])
    key = digest(*sorted(map(plain, headers)))
    remembered = ColumnMapping.objects.filter(headers=key).first()
    answers = (remembered.columns if remembered else {}) | options.columns
    opened = opened.with_columns(answers)
    if not opened.first:
        raise InputError(f"{document.name or 'The file'} has no rows.")
    headers = tuple(dict.fromkeys(headers + headers_of(opened.first)))
    _check_answers(options.columns, headers)
    opened = opened.with_columns(
        evidence.corrections(*opened.shapes(), headers, opened.first) | answers
    )
    fields, sample = opened.shapes()[0], block_of(opened.first, opened.recognize)
    is_product_file = inference.is_product_file(fields, sample, headers)
    inferred = (
        inference.as_product_file(fields)
        if is_product_file
        else inference.inferred(fields, sample, options)
    )
    opened = opened.with_columns(opened.columns | inferred | answers)
    fields = opened.shapes()[0]
    spool, seen = Spool(spool_file), _Seen()
    for block in opened.blocks():
        spool.add(block)
        seen.add(block, with_titles=not is_product_file)
    if not options.products and seen.fields.isdisjoint({"listing", "product", "products"}):
        raise QuestionError(
            "The file names no product. Say which it is about (--product), or which column holds it (--map product=COLUMN)."
            + f" If its sheets or lists are named for products, that column is “{GROUP}”."
            * (GROUP in headers)
        )
    order = options.date_order or _date_order(seen.dates, fields.get("date", ("date",))[0])
    rated = fields.get("stars", ("rating",))[0]
    best = options.scale or scale(rated) or _scale(seen.ratings, rated)
    titles = seen.commonest_titles()
    used = {
        header: name
        for name, found in fields.items()
        if name not in _ONLY_INFERRED
        for header in found
    }
    read_as = {header: used.get(header, "") for header in headers[:_MOST_SHOWN]}
    return Survey(
        document, key, answers, read_as, spool, seen.rows, is_product_file, order, best, titles
    )


class _Seen:
    def __init__(self) -> None:
        self.rows, self.fields, self.dates = 0, set[str](), set[tuple[int, int, int]]()
        self.ratings, self.titles = Counter[str](), Counter[tuple[str, str]]()

    def add(self, block: Block, with_titles: bool) -> None:
        self.rows += len(block)
        self.fields.update(block.columns)
        days = set(values.without_times(block["date"]))
        self.dates.update(filter(None, map(values.date_parts, days)))
        if len(self.ratings) < _MOST_RATINGS:
            rated = zip(block["stars"], block["best"], strict=True)
            self.ratings.update([stars for stars, best in rated if stars and not best])
        if with_titles and "listing" in block and "product" in block:
            self.titles.update(filter(all, zip(block["listing"], block["product"], strict=True)))

    def commonest_titles(self) -> dict[str, str]:
        return dict(sorted(sorted(self.titles, reverse=True), key=self.titles.__getitem__))


def _check_answers(columns: dict[str, str], headers: tuple[str, ...]) -> None:
    for name, header in columns.items():
        if name not in FIELDS:
            raise InputError(f"There is no field “{name}”. The fields are: {', '.join(FIELDS)}.")
        if header and plain(header) not in map(plain, headers):
            raise QuestionError(
                f"The file has no column “{header}”. Its columns are: {', '.join(headers[:40])}."
            )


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
    best = next((best for best in _SCALES if best * 0.7 < max(high) <= best), None)
    if best and share >= 0.4:
        return best
    if sum(high.values()) == 2 and share < 0.4:
        return 5
    raise QuestionError(
        f"The ratings in the column “{header}” go up to {max(high):g}. What is the best possible? Answer with --scale."
    )
