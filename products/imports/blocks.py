"""Records, many at a time, as a column for each of Tarjih's fields."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from products.imports import values
from products.imports.layouts import Layout, Shape
from products.imports.records import Recognizer, Record
from products.summaries.exports import unguarded

BLOCK_ROWS = 1000
_BLOCK_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Block:
    """Rows of one layout. `faults` holds the reasons to reject rows, by their places in it."""

    layout: Layout
    numbers: Sequence[int]
    columns: dict[str, list[str]]
    faults: dict[int, str]

    def __len__(self) -> int:
        return len(self.numbers)

    def __contains__(self, field: str) -> bool:
        return field in self.columns

    def __getitem__(self, field: str) -> list[str]:
        return self.columns.get(field) or [""] * len(self)

    @property
    def characters(self) -> int:
        return sum(map(len, self["text"])) + sum(map(len, self.columns.get("html", ())))

    def part(self, start: int, stop: int) -> "Block":
        columns = {field: column[start:stop] for field, column in self.columns.items()}
        numbers = self.numbers[start:stop]
        faults = {
            at: self.faults[start + at] for at in range(len(numbers)) if start + at in self.faults
        }
        return Block(self.layout, numbers, columns, faults)

    def read(
        self, parse: Callable[..., Any], *columns: Iterable[Any], blank: Any = None
    ) -> list[Any]:
        """What `parse` makes of each row's cells. A ValueError faults the row, and leaves `blank`."""
        results: list[Any] = []
        rest = map(parse, *columns)
        while True:
            try:
                results.extend(rest)
                return results
            except ValueError as error:
                self.faults.setdefault(len(results), str(error))
                results.append(blank)


def blocks_of(records: Iterable[Record], recognize: Recognizer) -> Iterator[Block]:
    gathered: list[Record] = []
    headers, layout, text_at, size = None, None, None, 0
    for record in records:
        if record.headers is not headers:
            headers, shape = record.headers, recognize(record.headers)
            names = shape.fields.get("text") or shape.fields.get("html")
            text_at = headers.index(names[0]) if names else None
            if gathered and shape.layout is not layout and shape.layout != layout:
                yield block_of(gathered, recognize)
                gathered, size = [], 0
            layout = shape.layout
        gathered.append(record)
        size += 0 if text_at is None else len(str(record.cells[text_at]))
        if len(gathered) == BLOCK_ROWS or size > _BLOCK_CHARACTERS:
            yield block_of(gathered, recognize)
            gathered, size = [], 0
    if gathered:
        yield block_of(gathered, recognize)


def block_of(records: Sequence[Record], recognize: Recognizer) -> Block:
    numbers, headers, rows, faults = zip(*records, strict=True)
    if headers.count(headers[0]) == len(headers):
        columns = _columns(recognize(headers[0]), headers[0], rows)
    else:
        columns = _mixed_columns(recognize, headers, rows)
    faulty = {at: fault for at, fault in enumerate(faults) if fault}
    filled = {field: column for field, column in columns.items() if any(column)}
    return Block(recognize(headers[0]).layout, numbers, filled, faulty)


def _mixed_columns(
    recognize: Recognizer, headers: Sequence[tuple[str, ...]], rows: Sequence[Sequence[Any]]
) -> dict[str, list[str]]:
    """JSON objects need not all have the same keys."""
    alike = defaultdict(list)
    for at, names in enumerate(headers):
        alike[names].append(at)
    columns: dict[str, list[str]] = defaultdict(lambda: [""] * len(rows))
    for names, places in alike.items():
        for field, cells in _columns(recognize(names), names, [rows[at] for at in places]).items():
            column = columns[field]
            for at, cell in zip(places, cells, strict=True):
                column[at] = cell
    return columns


def _columns(
    shape: Shape, headers: tuple[str, ...], rows: Sequence[Sequence[Any]]
) -> dict[str, list[str]]:
    given, columns = dict(zip(headers, zip(*rows, strict=True), strict=True)), {}
    for field, (best, *others) in shape.fields.items():
        column = _strings(field, given[best])
        for name in others:
            if not all(column):
                spares = _strings(field, given[name])
                column = [cell or spare for cell, spare in zip(column, spares, strict=True)]
        columns[field] = list(map(unguarded, column)) if shape.layout.is_guarded else column
    return columns


def _strings(field: str, cells: Sequence[Any]) -> list[str]:
    if field != "helpful" and list in set(map(type, cells)):
        cells = [_joined(field, cell) if isinstance(cell, list) else cell for cell in cells]
    return values.strings(cells)


def _joined(field: str, items: list[Any]) -> str:
    parts = list(filter(None, values.strings(items)))
    return "\n".join(parts[-1:] if field == "category" else parts)


class Spool:
    """Keeps blocks in a nameless file, so that a document is parsed only once."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.starts = file, list[int]()

    def add(self, block: Block) -> None:
        self.starts.append(self.file.tell())
        pickle.dump(block, self.file, pickle.HIGHEST_PROTOCOL)

    def __iter__(self) -> Iterator[Block]:
        for start in self.starts:
            self.file.seek(start)
            yield pickle.load(self.file)  # noqa: S301 - only this process has written to it
