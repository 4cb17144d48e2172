"""Reads JSON and JSON Lines, where reviews may lie under their products or in an envelope."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import IO, Any

import ijson

from products.errors import InputError
from products.imports import limits
from products.imports.records import Recognizer, Record
from products.imports.tables import lines_of

Cells = dict[str, Any]
_SCALARS = {"string", "number", "boolean"}
_VAGUE = {"product.id", "product.name", "product.title"}
_REMARKS = ("#", "//", "```")
_JSON_START = re.compile(r"(?:\s*(?:#|//|```).*\n)*\s*(?:\{|\[\s*[]{[])")
_TRIED_ITEMS = 50
_TOO_DEEP = f"The JSON is nested more than {limits.NESTING} levels deep."


class _Utf8:
    """ijson reads UTF-8 only."""

    def __init__(self, text: IO[str]) -> None:
        self.text = text

    def read(self, size: int) -> bytes:
        return self.text.read(size).encode()


def is_json(stream: IO[str]) -> bool:
    return bool(_JSON_START.match(stream.read(4096)))


def _flattened(record: Cells, prefix: str = "", depth: int = 0) -> tuple[Cells, list[Cells]]:
    """Its values under dotted names, and the records in its lists."""
    if depth > limits.NESTING:
        raise InputError(_TOO_DEEP)
    cells: Cells = {}
    children: list[Cells] = []
    for key, value in record.items():
        if isinstance(value, dict) and not (key == "review" and record.get("@type") == "Product"):
            inner, nested = _flattened(value, f"{prefix}{key}.", depth + 1)
            cells |= inner
            children += nested
        elif isinstance(value, dict):
            children.append(value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            children += [item for item in value if isinstance(item, dict)]
        elif value not in ([], None) or key not in {"reviews", "comments", "review"}:
            cells[prefix + key] = value
    return cells, children


def _as_context(cells: Cells) -> Cells:
    return {
        key if key.startswith("product.") else f"product.{key}": value
        for key, value in cells.items()
    }


def _reviews(
    record: Cells, context: Cells, recognize: Recognizer, depth: int = 0
) -> Iterator[Cells]:
    if depth > limits.NESTING:
        raise InputError(_TOO_DEEP)
    cells, children = _flattened(record)
    fields = recognize(tuple(cells)).fields
    texts = [
        name
        for name in (*fields.get("text", ()), *fields.get("html", ()))
        if isinstance(cells[name], str)
    ]
    # A product has a description and a mean rating, much as a review has a text and stars.
    is_product = record.get("@type") == "Product" or (
        texts[:1] == ["description"] and ("reviews" in record or "review" in record)
    )
    if (texts or ("stars" in fields and depth and "writer" in fields)) and not is_product:
        # An envelope's own id or name is no product's, if each review names one.
        own = (
            {key: value for key, value in context.items() if key not in _VAGUE}
            if fields.keys() & {"listing", "product"}
            else context
        )
        yield own | cells
        inherited = {
            name: cells[name]
            for field in ("listing", "product", "video")
            for name in fields.get(field, ())
        }
        context = (
            own
            | inherited
            | {"kind of text": "reply"}
            | ({"in reply to": cells[fields["id"][0]]} if "id" in fields else {})
        )
    else:
        context = context | _as_context(cells)
    for child in children:
        yield from _reviews(child, context, recognize, depth + 1)


def _records(item: Any, context: Cells, recognize: Recognizer) -> Iterator[Cells]:
    """A record with no review in it is a row too: a product, or a review to reject."""
    for record in item if isinstance(item, list) else [item]:
        if not isinstance(record, dict):
            raise TypeError("It is not a JSON object.")
        found = list(_reviews(record, context, recognize))
        is_container = (
            any(record.get(key, "") in ([], None) for key in ("reviews", "comments"))
            or "@type" in record
        )
        yield from found or ([] if is_container else [context | _flattened(record)[0]])


def _record(number: int, cells: Cells) -> Record:
    return Record(number, tuple(cells), tuple(cells.values()))


def _is_lines(stream: IO[str]) -> bool:
    lines = (
        line.strip() for line in iter(lambda: stream.readline(limits.RECORD_CHARACTERS // 8), "")
    )
    top = list(islice((line for line in lines if line and not line.startswith(_REMARKS)), 3))
    is_whole = [line.startswith("{") and line.endswith("}") for line in top]
    return is_whole[0] or (len(top) > 1 and top[0].startswith('{"') and all(is_whole[1:]))


def read(open_text: Callable[[], IO[str]], recognize: Recognizer) -> Iterator[Record]:
    try:
        yield from (
            _lines(open_text(), recognize)
            if _is_lines(open_text())
            else _whole(open_text, recognize)
        )
    except ijson.JSONError as error:
        raise InputError(
            f"The JSON is cut short or damaged: {str(error).splitlines()[0]}"
        ) from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error


def _lines(stream: IO[str], recognize: Recognizer) -> Iterator[Record]:
    for number, line in enumerate(lines_of(stream), 1):
        try:
            found = (
                list(_records(json.loads(line, strict=False), {}, recognize))
                if line.strip() and not line.startswith(_REMARKS)
                else []
            )
        except (json.JSONDecodeError, TypeError) as error:
            if (
                not line.endswith(("\n", "\r"))
                and line.lstrip().startswith("{")
                and not line.rstrip().endswith("}")
            ):
                raise InputError(
                    f"The file is cut short in the middle of line {number}."
                ) from error
            yield Record(
                number,
                (),
                (),
                f"It is not valid JSON ({error.msg})."
                if isinstance(error, json.JSONDecodeError)
                else str(error),
            )
        else:
            yield from (_record(number, cells) for cells in found)


def _outline(stream: IO[str]) -> tuple[Cells, Counter[str]]:
    """The values outside any list, and how many objects each outermost list holds."""
    cells: Cells = {}
    lists: Counter[str] = Counter()
    outermost, depth = None, 0
    for prefix, event, value in ijson.parse(_Utf8(stream), use_float=True, multiple_values=True):
        depth += event.startswith("start") - event.startswith("end")
        if depth > limits.NESTING:
            raise InputError(_TOO_DEEP)
        if outermost is None and event == "start_array":
            outermost = prefix
        elif outermost is None and event in _SCALARS:
            cells[prefix] = value
        elif event == "end_array" and prefix == outermost:
            outermost = None
        elif (
            event == "start_map"
            and outermost is not None
            and prefix == f"{outermost}.item".lstrip(".")
        ):
            lists[prefix] += 1
    return cells, lists


def _whole(open_text: Callable[[], IO[str]], recognize: Recognizer) -> Iterator[Record]:
    def items(prefix: str) -> Iterator[Any]:
        return iter(ijson.items(_Utf8(open_text()), prefix, use_float=True, multiple_values=True))

    def has_reviews(prefix: str) -> bool:
        tried = (item for item in islice(items(prefix), _TRIED_ITEMS) if isinstance(item, dict))
        return any(next(_reviews(item, {}, recognize), None) for item in tried)

    cells, lists = _outline(open_text())
    prefixes = [prefix for prefix in lists if has_reviews(prefix)]
    # With no list of reviews, the document may be one review, or a list whose columns need mapping.
    if not prefixes and (not lists or recognize(tuple(cells)).has_text or "@type" in cells):
        prefixes, cells = [""], {}
    numbers = count(1)
    for prefix in prefixes or [lists.most_common(1)[0][0]]:
        for item in items(prefix):
            try:
                yield from [
                    _record(next(numbers), row)
                    for row in _records(item, _as_context(cells), recognize)
                ]
            except TypeError as error:
                yield Record(next(numbers), (), (), str(error))
