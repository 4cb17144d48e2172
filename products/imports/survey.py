"""A first pass over a document. It settles what only a whole column can tell, or asks."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from products.catalog.offers import digest
from products.errors import InputError
from products.imports import crawl, values
from products.imports.blocks import Block, Spool, block_of, blocks_of
from products.imports.files import Document
from products.imports.layouts import FIELDS, plain
from products.imports.options import Options, QuestionError
from products.imports.records import Record
from products.models import ColumnMapping

_SAMPLED_ROWS = 2000
_PHONE_NUMBER = re.compile(r"[\d+() -]{7,}")
_MOST_RATINGS = 1000
_SCALES = (10, 100)
_LEAST_ROWS_TO_JUDGE = 20


@dataclass(frozen=True)
class Survey:
    """`answers` are the admin's `columns`, remembered under `key`. `titles` holds each id's commonest."""

    document: Document
    key: str
    answers: dict[str, str]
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
    fields = {
        name: found
        for names in reversed(_header_rows(opened.first))
        for name, found in opened.recognize(names).fields.items()
    }
    sample = block_of(opened.first, opened.recognize)
    is_product_file = _is_product_file(fields, sample, headers)
    inferred = _as_product_file(fields) if is_product_file else _inferred(fields, sample, options)
    spool, seen = Spool(spool_file), _Seen()
    for block in opened.with_columns(inferred | answers).blocks():
        spool.add(block)
        seen.add(block, with_titles=not is_product_file)
    if not options.products and seen.fields.isdisjoint({"listing", "product", "products"}):
        raise QuestionError(
            "The file names no product. Say which it is about (--product), or which column holds it (--map product=COLUMN)."
        )
    order = options.date_order or _date_order(seen.dates, fields.get("date", ("date",))[0])
    scale = options.scale or _scale(seen.ratings, fields.get("stars", ("rating",))[0])
    titles = seen.commonest_titles()
    return Survey(document, key, answers, spool, seen.rows, is_product_file, order, scale, titles)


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


def _is_product_file(
    fields: dict[str, tuple[str, ...]], sample: Block, headers: tuple[str, ...]
) -> bool:
    is_known = bool(sample.layout.when)
    if fields.keys() & {"text", "html"} or (is_known and "writer" in fields):
        return False
    ids = [first or second for first, second in zip(sample["listing"], sample["id"], strict=True)]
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
    if len(sample.faults) == len(sample):
        raise InputError(f"No row can be read. Row {sample.numbers[0]}: {sample.faults[0]}")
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
    fields: dict[str, tuple[str, ...]], sample: Block, options: Options
) -> dict[str, str]:
    """What a person would make of "name", "id" and "timestamp" after a look at the rows."""
    columns = {}
    if "name" in fields and "product" not in fields and not options.products:
        if (
            "writer" not in fields
            and not _repeats(sample, "name")
            and not all(map(_is_model, sample["name"]))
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
        and plain(fields["product"][0]) == "phone"
        and all(map(_PHONE_NUMBER.fullmatch, filter(None, sample["product"])))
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


def _repeats(sample: Block, name: str) -> bool:
    """Whether different texts mostly share their value in this field, as they share a product."""
    rows = zip(sample[name], sample["text"], sample["product"], strict=True)
    pairs = {row for row in rows if row[0]}
    return (
        len({(value, product) for value, _, product in pairs}) <= 0.5 * len(pairs)
        and len(pairs) > 3
    )


def _is_crawl_time(sample: Block) -> bool:
    days = set()
    for cell in set(filter(None, values.without_times(sample["date"]))):
        with suppress(ValueError):
            days.add(values.day(cell, values.DAY_FIRST)[0])
    return len(sample) >= _LEAST_ROWS_TO_JUDGE and len(days) == 1 and not sample.layout.when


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
