"""Reads CSV, TSV and XLSX tables."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from typing import IO, Any

from products.errors import InputError
from products.imports import limits, slips
from products.imports.layouts import Shape
from products.imports.records import GROUP, Recognizer, Record
from products.imports.workbooks import Rows

_DELIMITERS = ",;\t|،؛"
_ROWS_ABOVE_HEADER = 30
csv.field_size_limit(limits.RECORD_CHARACTERS)


def _headers(row: Sequence[Any]) -> tuple[str, ...]:
    """A repeated name gets a mark, so that its first column is not overwritten."""
    names = [str(cell).strip().lstrip("\ufeff") for cell in row]
    return tuple(
        f"{name} #{index}" if name in names[:index] else name for index, name in enumerate(names)
    )


def _as_header(row: Sequence[Any], recognize: Recognizer) -> tuple[bool, int, int]:
    """Sorts higher the more that the row looks like the header."""
    filled = sum(1 for cell in row if str(cell).strip())
    known = len(recognize(_headers(row)).fields) if all(len(str(cell)) < 100 for cell in row) else 0
    return known > 1, known if known > 1 else 0, filled


def _is_blank(row: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in row)


def _is_data(row: Sequence[Any], headers: tuple[str, ...]) -> bool:
    """Neither empty, nor the header again."""
    first = str(row[0]).strip().lstrip("\ufeff")
    return bool(first and first != headers[0]) or not (_is_blank(row) or _headers(row) == headers)


def workbook(sheets: dict[str, Rows], recognize: Recognizer) -> Iterator[Record]:
    """Every sheet that has reviews, or else the sheet with the most known columns."""
    tables = {name: _sheet(rows, recognize) for name, rows in sheets.items()}
    firsts = {name: first for name, rest in tables.items() if (first := next(rest, None))}
    reviews = [name for name, first in firsts.items() if recognize(first.headers).has_text]
    likely = sorted(firsts, key=lambda name: -len(recognize(firsts[name].headers).fields))
    for name in reviews or likely[:1]:
        records, headers = chain([firsts[name]], tables[name]), (*firsts[name].headers, GROUP)
        if len(reviews) > 1:
            yield from (Record(r.number, headers, (*r.cells, name)) for r in records)
        else:
            yield from records


def _sheet(rows: Rows, recognize: Recognizer) -> Iterator[Record]:
    rows = ((number, row) for number, row in rows if row)
    if not (top := list(islice(rows, _ROWS_ABOVE_HEADER))):
        return
    at = max(range(len(top)), key=lambda index: _as_header(top[index][1], recognize))
    headers = _headers(top[at][1])
    for number, row in chain(top[at + 1 :], rows):
        if _is_data(cells := slips.fitted(row, len(headers)), headers):
            yield Record(number, headers, cells)


def lines_of(stream: IO[str]) -> Iterator[str]:
    while line := stream.readline(limits.RECORD_CHARACTERS):
        if len(line) == limits.RECORD_CHARACTERS:
            raise InputError(f"A line is longer than {limits.RECORD_CHARACTERS:,} characters.")
        yield line


class _Lines:
    """Remembers the lines of the current row, so that those a stray quote swallowed can be read again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.source, self.again, self.taken = iter(lines), deque[str](), list[str]()

    def __iter__(self) -> Iterator[str]:
        while self.again:
            self.taken.append(line := self.again.popleft())
            yield line
        for line in self.source:
            self.taken.append(line)
            yield line

    def put_back_all_but_first(self) -> None:
        self.again.extendleft(reversed(self.taken[1:]))


def delimited(stream: IO[str], recognize: Recognizer) -> Iterator[Record]:
    lines = lines_of(stream)
    top = list(islice(lines, _ROWS_ABOVE_HEADER))

    def split(line: str, delimiter: str) -> list[str]:
        return next(
            csv.reader([line[:10_000].rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True),
            [],
        )

    choices = [(at, delimiter) for at in range(len(top)) for delimiter in _DELIMITERS]
    at, delimiter = max(choices, key=lambda c: _as_header(split(top[c[0]], c[1]), recognize))
    if not _as_header(split(top[at], delimiter), recognize)[0]:
        # With no known names to go by, a line that is one known name is a header of one column.
        single = (
            i for i, line in enumerate(top) if recognize(_headers(split(line, delimiter))).has_text
        )
        widest = len(split(top[at], delimiter))
        at = next(
            single,
            next(i for i, line in enumerate(top) if len(split(line, delimiter)) * 2 > widest),
        )
    headers = _headers(split(top[at], delimiter))
    return _rows(
        _Lines(chain(top[at + 1 :], lines)), headers, delimiter, recognize(headers), at + 2
    )


def _rows(
    lines: _Lines, headers: tuple[str, ...], delimiter: str, shape: Shape, first: int
) -> Iterator[Record]:
    new_reader = partial(csv.reader, lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    reader, width, is_unquoted = new_reader(), len(headers), shape.layout.is_unquoted
    for number in count(first):
        lines.taken.clear()
        try:
            row, fault = next(reader), ""
        except StopIteration:
            return
        except csv.Error as error:
            _check_whole(
                lines, number, is_short="end of data" in str(error) and len(lines.taken) == 1
            )
            row, fault = _despite_quotes(lines, width, delimiter)
            reader = new_reader()
        else:
            if delimiter == "\t" and _has_plain_quotes(lines.taken, len(row), width, is_unquoted):
                row, fault = _despite_quotes(lines, width, delimiter)
                reader = new_reader()
        if len(row) != width:
            if not _is_blank(row[width:]):
                fault = f"It has {len(row)} cells, but the header has {width}. Put quotes around text with “{delimiter}”."
            is_short = len(row) < width and not _is_blank(row) and bool(headers[-1])
            _check_whole(lines, number, is_short)
            if is_short and not fault and slips.is_misplaced(row, headers, shape):
                fault = f"It has {len(row)} cells, but the header has {width}."
            row = row if fault else slips.fitted(row, width)
        if fault:
            yield Record(number, headers, slips.salvaged(row, headers, shape, delimiter), fault)
        elif _is_data(row, headers):
            yield Record(number, headers, row)


def _has_plain_quotes(taken: list[str], cells: int, width: int, is_unquoted: bool) -> bool:
    """Whether the lines are whole rows as they stand, and quotes joined some of their cells."""
    if '"' not in taken[0] or width < 2 or any(line.count("\t") != width - 1 for line in taken[:2]):
        return False
    # A spreadsheet that saves an unquoted layout again doubles the quotes in it.
    return len(taken) > 1 or cells != width or (is_unquoted and '""' not in taken[0])


def _check_whole(lines: _Lines, number: int, is_short: bool) -> None:
    if is_short and not lines.again and not lines.taken[-1].endswith(("\n", "\r")):
        raise InputError(f"The file is cut short in the middle of row {number}.")


def _despite_quotes(lines: _Lines, width: int, delimiter: str) -> tuple[list[str], str]:
    """Takes a row's quotes as plain characters, if that gives it the right number of cells."""
    lines.put_back_all_but_first()
    row = lines.taken[0].rstrip("\r\n").split(delimiter)
    is_unclosed = len(lines.taken) > 1 and delimiter != "\t"
    if len(row) == width and not is_unclosed:
        return row, ""
    return next(
        csv.reader([lines.taken[0].rstrip("\r\n")], delimiter=delimiter)
    ), "It has a quotation mark that is never closed."
