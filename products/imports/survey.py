"""A first pass over a document. It settles what only a whole column can tell, or asks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from products.catalog.offers import digest
from products.errors import InputError
from products.imports import crawl, evidence, inference, spellings, values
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


@dataclass(frozen=True)
class Survey:
    """`answers` are the admin's `columns`, remembered under `key`.

    `titles` are the pairs of a listing's id and its title, the commonest first.
    """

    document: Document
    key: str
    answers: dict[str, str]
    read_as: dict[str, str]
    blocks: Spool
    rows: int
    is_product_file: bool
    date_order: str
    scale: float
    titles: list[tuple[str, str]]

    @property
    def sure_titles(self) -> list[tuple[str, str]]:
        return [] if next(iter(self.blocks)).layout.titles_are_unreliable else self.titles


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
            "The file names no product. Which is it about, or which column holds it?"
            + f" If its sheets or lists are named for products, that column is “{GROUP}”."
            * (GROUP in headers),
            "--product NAME or --map product=COLUMN",
        )
    order = options.date_order or spellings.date_order(seen.dates, fields.get("date", ("date",))[0])
    rated = fields.get("stars", ("rating",))[0]
    best = options.scale or scale(rated) or spellings.scale(seen.ratings, rated)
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

    def commonest_titles(self) -> list[tuple[str, str]]:
        return sorted(sorted(self.titles), key=lambda pair: -self.titles[pair])


def _check_answers(columns: dict[str, str], headers: tuple[str, ...]) -> None:
    for name, header in columns.items():
        if name not in FIELDS:
            raise InputError(f"There is no field “{name}”. The fields are: {', '.join(FIELDS)}.")
        if header and plain(header) not in map(plain, headers):
            raise QuestionError(
                f"The file has no column “{header}”. Its columns are: {', '.join(headers[:40])}.",
                f"--map {name}=COLUMN",
            )
