"""Holds headers against the cells under them."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from statistics import median

from products.imports import values
from products.imports.headers import is_of_others, kinds
from products.imports.layouts import Fields
from products.imports.records import Record

_TRIED_CELLS = 12
_LEAST_CELLS = 3
_NO_PROSE = re.compile(r"[\d\s.,:/T+-]+|true|false", re.IGNORECASE)
_DATED = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b|\d{4}-\d\d-\d\dT|.{4,20}[ -]20\d\d\b")


def _prose(cell: str) -> None:
    if _NO_PROSE.fullmatch(cell):
        raise ValueError


_READERS: dict[str, Callable[[str], object]] = {
    "text": _prose,
    "stars": values.rating,
    "date": values.any_day,
    "verified": values.truth,
    "helpful": values.votes,
}


def can_read(field: str, cell: str) -> bool:
    with suppress(ValueError):
        _READERS[field](cell)
        return True
    return False


def _cells(records: list[Record], header: str) -> list[str]:
    """Its first few that differ."""
    cells = dict.fromkeys(
        str(r.cells[r.headers.index(header)]) for r in records if header in r.headers
    )
    return list(islice(filter(None, map(values.string, cells)), _TRIED_CELLS))


def corrections(
    fields: Fields, guesses: Fields, headers: tuple[str, ...], records: list[Record]
) -> dict[str, str]:
    """The fields that the cells give to another column than the headers do, or to none."""
    cells, columns = cache(partial(_cells, records)), {}
    for name in _READERS.keys() & fields.keys():
        first, named = fields[name][0], dict.fromkeys((*fields[name], *guesses.get(name, ())))
        fitting = [h for h in named if any(can_read(name, cell) for cell in cells(h))]
        if name in {
            "stars",
            "date",
        }:  # A product's mean, or a crawl's day, is the same all through.
            fitting.sort(key=lambda header: len(cells(header)) == 1)
        if fitting[:1] == [first] or not (fitting or cells(first)):
            continue
        # With no better one, a column of a known name stays, and its cells are rejected by name.
        if fitting or name == "text" or first in guesses.get(name, ()):
            columns[name] = next(iter(fitting), "")
    for name, is_belied in {"listing": _are_row_numbers, "writer": _are_truths}.items():
        if (
            name in guesses
            and fields[name][0] in guesses[name]
            and is_belied(cells(fields[name][0]))
        ):
            columns[name] = ""
    used = {header for found in fields.values() for header in found}
    free = [header for header in headers if header not in used and not is_of_others(header)]
    for name, is_plainly in {"text": _is_text, "date": _is_date}.items():
        if not columns.get(name, name in fields) and not (name == "text" and "html" in fields):
            found = {h: cells(h) for h in free if len(cells(h)) > 1 and is_plainly(h, cells(h))}
            if len({tuple(values.without_times(own)) for own in found.values()}) == 1:
                columns[name] = next(iter(found))
    return columns


def _are_row_numbers(cells: list[str]) -> bool:
    return len(cells) > 1 and cells == [str(number) for number in range(1, len(cells) + 1)]


def _are_truths(cells: list[str]) -> bool:
    return all(can_read("verified", cell) for cell in cells)


def _is_text(header: str, cells: list[str]) -> bool:
    is_asked = header.rstrip().endswith(("?", "؟")) or not kinds(header).isdisjoint(
        {"review", "text"}
    )
    return is_asked and len(cells) >= _LEAST_CELLS and median(len(c.split()) for c in cells) > 4


def _is_date(header: str, cells: list[str]) -> bool:
    is_timed = header.lower().endswith("time")
    are_dated = all(_DATED.match(c) or (is_timed and len(c) >= 10 and c.isdigit()) for c in cells)
    if not (are_dated and all(can_read("date", cell) for cell in cells)):
        return False
    return len({values.any_day(cell) for cell in cells}) > 1
