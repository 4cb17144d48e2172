"""A report's layout, the same for every format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, is_dataclass, replace
from typing import TypeVar

from products.reports.snapshot import OpinionRow
from products.summaries.shapes import Summary

Item = TypeVar("Item")

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


@dataclass(frozen=True)
class Cell:
    """A spreadsheet shows the `number` where there is one. `note` is a smaller second line."""

    text: str
    number: float | None = None
    note: str = ""
    is_strong: bool = False
    language: str = ""


def count_cell(count: int) -> Cell:
    return Cell(f"{count:,}", count)


@dataclass(frozen=True)
class Table:
    """`widths` are relative."""

    headers: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    widths: tuple[int, ...]


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    is_focus: bool = True
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    bars: tuple[Bar, ...]
    are_shares: bool = True

    @property
    def top(self) -> float:
        return 1 if self.are_shares else max(bar.value for bar in self.bars)


@dataclass(frozen=True)
class Section:
    title: str
    sentences: tuple[str, ...] = ()
    chart: Chart | None = None
    table: Table | None = None


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    language: str
    sections: tuple[Section, ...]

    @property
    def is_right_to_left(self) -> bool:
        return self.language != "en"


@dataclass(frozen=True)
class Contents:
    """What a format may draw on. `opinions` can be read once."""

    document: Document
    summary: Summary
    opinions: Iterable[OpinionRow]


def sanitized(value: Item) -> Item:
    """Without the control characters that would break a file, at any depth."""
    if isinstance(value, str):
        return printable(value)  # type: ignore[return-value]
    if isinstance(value, tuple):
        return tuple(map(sanitized, value))  # type: ignore[return-value]
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{name: sanitized(inner) for name, inner in vars(value).items()})
    return value
