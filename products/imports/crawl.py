"""A document's records, in any format."""

from collections.abc import Iterator
from functools import partial

from products.errors import InputError
from products.imports import files, tables, trees, workbooks
from products.imports.layouts import shape_of
from products.imports.records import Recognizer, Record


def recognizer(columns: dict[str, str]) -> Recognizer:
    return partial(shape_of, mapping=tuple(columns.items()))


def records(document: files.Document, columns: dict[str, str]) -> Iterator[Record]:
    recognize = recognizer(columns)
    with files.damage_explained():
        if document.encoding is None:
            with workbooks.sheets(document.open()) as sheets:
                yield from tables.workbook(sheets, recognize)
        elif trees.is_json(document.text()):
            yield from trees.read(document.text, recognize)
        elif document.text().read(200).lstrip().startswith("<"):
            raise InputError("The file is HTML or XML, not CSV, TSV, JSON or XLSX.")
        else:
            yield from tables.delimited(document.text(), recognize)
