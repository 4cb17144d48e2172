"""Streams the rows of an XLSX workbook. The libraries hold a whole sheet, or all texts, in memory."""

import os
import re
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from posixpath import join, normpath
from tempfile import TemporaryFile
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from zipfile import ZipFile

from django.conf import settings

from products.errors import InputError
from products.imports import limits

Rows = Iterator[tuple[int, list[Any]]]
_PIECE = 16 * 1024
_BUILT_IN_DATES = {*range(14, 18), 22, *range(27, 37), *range(50, 59), *range(71, 75), 77, 81}
_BUILT_IN_PERCENTS = {9, 10}
_LITERALS = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):\1(\d+)"')
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


@contextmanager
def sheets(stream: IO[bytes]) -> Iterator[dict[str, Rows]]:
    """Each sheet's rows, with their numbers."""
    try:
        with TemporaryFile(dir=settings.HOME) as file:
            book = _Workbook(ZipFile(stream), file)
            yield {name: book.rows(path) for name, path in book.sheet_paths.items()}
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"The workbook is damaged ({error}).") from error


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> str:
    """Of plain or formatted text, without its phonetic guides."""
    parts = [
        part.text if part.tag[-2:] == "}t" else part.findtext("{*}t")
        for part in element
        if not part.tag.endswith("rPh")
    ]
    return _unescaped("".join(filter(None, parts)))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _column(reference: str) -> int:
    letters, number = reference.rstrip("0123456789"), 0
    if len(letters) > 3:
        raise ValueError(f"there is no cell {reference[:20]}")
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


class _Workbook:
    def __init__(self, archive: ZipFile, file: IO[bytes]) -> None:
        self.archive, self.file, self.ends = archive, file, array("Q", [0])
        links = list(self._children("xl/_rels/workbook.xml.rels", "Relationships"))
        paths = {k.get("Id"): normpath(join("/xl", k.attrib["Target"]))[1:] for k in links}
        parts = {k.attrib["Type"].rpartition("/")[2]: paths[k.get("Id")] for k in links}
        top = {_name(child): child for child in self._children("xl/workbook.xml", "workbook")}
        self.sheet_paths = {
            sheet.attrib["name"]: paths[value]
            for sheet in top["sheets"]
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        is_1904 = top.get("workbookPr", Element("")).get("date1904") in {"1", "true"}
        self.epoch = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
        self.dates, self.percents = set[str](), set[str]()
        if parts.get("styles") in archive.namelist():
            self._read_styles(parts["styles"])
        if parts.get("sharedStrings") in archive.namelist():
            for item in self._children(parts["sharedStrings"], "sst"):
                size = file.write(_text(item).encode(errors="ignore"))
                self.ends.append(self.ends[-1] + size)
            file.flush()

    def _children(self, path: str, name: str) -> Iterator[Element]:
        """Those of the first element of that name. Each is forgotten once it has been given."""
        parser: XMLPullParser[Element] = XMLPullParser(["start"])
        root, parent, held = None, None, 0
        with self.archive.open(path) as part:
            while piece := part.read(_PIECE):
                parser.feed(piece)
                started: list[Any] = list(parser.read_events())
                if parent is None and started:
                    root = started[0][1] if root is None else root
                    parent = next((e for _, e in started if _name(e) == name), None)
                held += len(piece)
                if parent is not None and len(parent) > 1:
                    yield from parent[:-1]
                    del parent[:-1]
                    held = 0
                if root is not None and parent not in (None, root, *root[-1:]):
                    break
                if held > limits.WORKBOOK_ROW_BYTES:
                    raise InputError(f"A row of the workbook is larger than {held // 1024**2} MB.")
            else:
                parser.close()
        yield from () if parent is None else parent

    def _read_styles(self, path: str) -> None:
        """Dates and percentages are numbers, and only their styles tell."""
        top = {_name(child): child for child in self._children(path, "styleSheet")}
        codes = {
            int(own.attrib["numFmtId"]): _LITERALS.sub("", own.get("formatCode", "")).lower()
            for own in top.get("numFmts", ())
        }
        for style, element in enumerate(top.get("cellXfs", ())):
            number = int(element.get("numFmtId", 0))
            if re.search("[dy]", codes[number]) if number in codes else number in _BUILT_IN_DATES:
                self.dates.add(str(style))
            elif "%" in codes[number] if number in codes else number in _BUILT_IN_PERCENTS:
                self.percents.add(str(style))

    def _merged(self, path: str) -> dict[tuple[int, int], int]:
        """The last row of each cell that is merged downward. They are listed after all rows."""
        last_rows, tail = {}, b""
        with self.archive.open(path) as part:
            while piece := part.read(64 * _PIECE):
                for column, first, last in _MERGED.findall(tail := tail[-100:] + piece):
                    last_rows[int(first), _column(column.decode())] = int(last)
        return last_rows

    def rows(self, path: str) -> Rows:
        number, merged, above = 0, self._merged(path), dict[int, tuple[Any, int]]()
        for row in self._children(path, "sheetData"):
            number, cells, at = int(row.get("r", number + 1)), dict[int, Any](), -1
            for cell in row:
                at = _column(reference) if (reference := cell.get("r")) else at + 1
                if (value := self._value(cell)) != "":
                    cells[at] = value
                    if (number, at) in merged:
                        above[at] = value, merged[number, at]
            if cells and above:
                cells = {at: value for at, (value, last) in above.items() if number <= last} | cells
            yield number, [cells.get(at, "") for at in range(max(cells, default=-1) + 1)]

    def _value(self, cell: Element) -> Any:
        kind, stored = cell.get("t", "n"), ""
        for part in cell:
            if part.tag.endswith("}is"):
                return _text(part)
            if part.tag.endswith("}v"):
                stored = part.text or ""
        if not stored or kind == "e":
            return ""
        if kind == "s":
            start, end = self.ends[int(stored)], self.ends[int(stored) + 1]
            return os.pread(self.file.fileno(), end - start, start).decode()
        if kind == "n":
            return self._number(stored, cell.get("s", "0"))
        return stored in {"1", "true"} if kind == "b" else _unescaped(stored)

    def _number(self, stored: str, style: str) -> Any:
        with suppress(ValueError, OverflowError):
            number = float(stored)
            if style in self.dates:
                return self.epoch + timedelta(seconds=round(number * 86_400))
            if style in self.percents:
                return f"{number * 100:g}%"
            if not stored.isdigit():
                # A spreadsheet keeps 15 digits. As in its CSV files, an exponent marks the loss.
                return f"{number:.14E}" if number >= 1e15 else number
        return stored
