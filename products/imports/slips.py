"""Rows whose cells have slipped out of their columns, where a writer's name may stand anywhere."""

import re
from typing import Any

from products.imports import evidence, values
from products.imports.layouts import Shape

_MOST_NAME_WORDS = 3
_FIGURES = re.compile(r"\d[\d\W]*")


def _place(shape: Shape, headers: tuple[str, ...], *fields: str) -> int | None:
    return min(
        (headers.index(h) for name in fields for h in shape.fields.get(name, ())), default=None
    )


def fitted(row: list[Any], width: int) -> list[Any]:
    return row[:width] + [""] * (width - len(row))


def is_misplaced(row: list[str], headers: tuple[str, ...], shape: Shape) -> bool:
    """Whether a short row lacks more than its last cells."""
    places = {
        name: _place(shape, headers, name) for name in ("stars", "date", "verified", "helpful")
    }
    cells = {
        name: values.string(row[at])
        for name, at in places.items()
        if at is not None and at < len(row)
    }
    return not all(evidence.can_read(name, cell) for name, cell in cells.items() if cell)


def salvaged(row: list[str], headers: tuple[str, ...], shape: Shape, delimiter: str) -> list[str]:
    """A cell for each header, for the rejects file. Those that might hold a name are left empty."""
    width, surplus = len(headers), len(row) - len(headers)
    text, writer = _place(shape, headers, "text", "html"), _place(shape, headers, "writer")
    if surplus > 0 and text is not None:
        pieces, after = row[text : text + surplus + 1], row[text + surplus + 1 :]
        whole = [*row[:text], f"{delimiter} ".join(pieces), *after]
        if writer is None or not _may_hold_name(whole, pieces, text, writer):
            return whole
    return fitted(row[: width if writer is None else max(0, writer + min(0, surplus))], width)


def _may_hold_name(whole: list[str], pieces: list[str], text: int, writer: int) -> bool:
    """Not if the text begins with a sentence, or a rating or a date still stands beside the writer."""
    edge = pieces[0] if writer < text else pieces[-1]
    between = whole[min(text, writer) + 1 : max(text, writer)]
    beside_writer = between[:1] if writer < text else between[-1:]
    is_fenced = any(map(_FIGURES.fullmatch, beside_writer))
    return not is_fenced and len(edge.split()) <= _MOST_NAME_WORDS
