"""A file's records in any format, with their cells under Tarjih's field names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from products.errors import InputError
from products.imports import files, tables, trees, values
from products.imports.layouts import Layout, shape_of
from products.imports.records import Record


@dataclass(frozen=True, slots=True)
class Row:
    """`cells` holds only fields that are not empty. `headers` are the file's own."""

    number: int
    cells: dict[str, str]
    layout: Layout
    headers: tuple[str, ...]
    fault: str = ""


class Crawl:
    """Can be read any number of times, in flat memory."""

    def __init__(self, file: IO[bytes]) -> None:
        with files.damage_explained():
            self.documents = files.documents(file)

    def records(self, document: files.Document, columns: dict[str, str]) -> Iterator[Record]:
        recognize = partial(shape_of, mapping=tuple(columns.items()))
        with files.damage_explained():
            if document.encoding is None:
                yield from tables.workbook(document.open(), recognize)
            elif trees.is_json(document.text()):
                yield from trees.read(document.text, recognize)
            elif document.text().read(200).lstrip().startswith("<"):
                raise InputError("The file is HTML or XML, not CSV, TSV, JSON or XLSX.")
            else:
                yield from tables.delimited(document.text(), recognize)

    def rows(self, document: files.Document, columns: dict[str, str]) -> Iterator[Row]:
        mapping = tuple(columns.items())
        for record in self.records(document, columns):
            headers = tuple(record.cells)
            shape, cells = shape_of(headers, mapping), {}
            for field, names in shape.fields.items():
                for name in names:
                    if value := _cell(field, record.cells[name]):
                        cells[field] = value
                        break
            yield Row(record.number, cells, shape.layout, headers, record.fault)


def _cell(field: str, value: Any) -> str:
    if isinstance(value, list) and field != "helpful":
        parts = [part for part in map(values.string, value) if part]
        return "\n".join(parts[-1:] if field == "category" else parts)
    return values.string(value)
