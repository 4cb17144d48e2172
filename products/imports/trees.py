"""Reads JSON and JSON Lines, where reviews may lie under their products or in an envelope."""

import json
import re
from ast import literal_eval
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import compress, count, islice
from typing import IO, Any

import ijson

from products.errors import InputError
from products.imports import limits
from products.imports.records import GROUP, Recognizer, Record
from products.imports.tables import lines_of

Cells = dict[str, Any]
Path = tuple[str, ...]
# For each object outside any list, the values within it.
Outside = dict[Path, dict[Path, Any]]
_DEEPER = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_SELLERS = re.compile(
    r"(?:seller|shop|store|merchant|vendor|company|business|brand|owner|developer|admin|client).?(?:repl|respon|comment|answer)|questions",
    re.IGNORECASE,
)
_NAN = re.compile(r'(?<!\\)": ?NaN\b')
_IN_NAN = frozenset('\\": Na')
_MOST_SHARED = 200
_STATUSES = {"0", "1", "200", "ok", "OK", "success", "SUCCESS"}
_VAGUE = {"product.id", "product.code", "product.name", "product.title"}
_REMARKS = ("#", "//", "```")
_JSON_START = re.compile(r"(?:\s*(?:#|//|```).*\n)*\s*(?:\{|\[\s*[]{[])")
_DECODER = json.JSONDecoder(strict=False)
_TRIED_ITEMS = 50
_TOO_DEEP = f"The JSON is nested more than {limits.NESTING} levels deep."


class _Utf8:
    """ijson reads UTF-8 only, and not the NaN that Python writes for a missing value."""

    def __init__(self, text: IO[str]) -> None:
        self.text = text

    def read(self, size: int) -> bytes:
        text = self.text.read(size)
        for _ in range(64 if len(text) == size else 0):  # A read may cut a NaN in two.
            if text[-1:] not in _IN_NAN:
                break
            text += self.text.read(1)
        return (_NAN.sub('":null', text) if "NaN" in text else text).encode()


def is_json(stream: IO[str]) -> bool:
    return bool(_JSON_START.match(stream.read(4096)))


def _check_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise InputError(_TOO_DEEP)


def _is_sellers(key: str) -> bool:
    """What a seller answers, or a shopper asks, is no opinion."""
    return bool(_SELLERS.match(key))


def _flattened(record: Cells, prefix: str = "", depth: int = 0) -> tuple[Cells, list[Cells]]:
    """Its values under dotted names, and the records in its lists."""
    _check_depth(depth)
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
            children += [item for item in value if isinstance(item, dict) and not _is_sellers(key)]
        elif value not in ([], None) or key not in {"reviews", "comments", "review"}:
            cells[prefix + key] = value
    return cells, children


def _as_context(cells: Cells) -> Cells:
    return {
        key if key.startswith("product.") else f"product.{key}": value
        for key, value in cells.items()
        if key.lower() != "code" or str(value) not in _STATUSES
    }


def _reviews(
    record: Cells, context: Cells, recognize: Recognizer, depth: int = 0
) -> Iterator[Cells]:
    _check_depth(depth)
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
        if "stars" in fields:  # A nameless answer to a shop's review is the seller's.
            said = (recognize(tuple(_flattened(child)[0])).fields.keys() for child in children)
            children = list(compress(children, (own & {"writer", "stars"} for own in said)))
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
    is_whole = list(map(_is_whole, top))
    return is_whole[0] or (len(top) > 1 and top[0].startswith('{"') and all(is_whole[1:]))


def _is_whole(line: str) -> bool:
    try:
        return line.startswith("{") and _parsed(line) is not None
    except json.JSONDecodeError:
        return False


def _parsed(line: str) -> Any:
    """Amazon's product files of 2014 have Python's quotes."""
    if line.startswith("{'"):
        with suppress(SyntaxError, ValueError, MemoryError):
            return literal_eval(line)
    return _DECODER.decode(line)


def read(open_text: Callable[[], IO[str]], recognize: Recognizer) -> Iterator[Record]:
    try:
        yield from (
            _lines(open_text(), recognize)
            if _is_lines(open_text())
            else _whole(open_text, recognize)
        )
    except ijson.JSONError as error:
        cause = re.split(r"\n|\\n", str(error))[0].removeprefix("b'")
        raise InputError(f"The JSON is cut short or damaged: {cause}") from error
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error


def _lines(stream: IO[str], recognize: Recognizer) -> Iterator[Record]:
    for number, line in enumerate(lines_of(stream), 1):
        try:
            found = (
                list(_records(_parsed(line), {}, recognize))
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


def _events(stream: IO[str]) -> Iterator[tuple[str, str, Any]]:
    return iter(ijson.parse(_Utf8(stream), use_float=True, multiple_values=True))


def _parts(stream: IO[str], is_wanted: Callable[[Path], bool]) -> Iterator[tuple[Path, bool, Any]]:
    """The values outside any list, and the items of the outermost lists, which come with True."""
    keys: list[str] = []
    events = _events(stream)
    for _, event, value in events:
        if event == "start_map":
            keys.append("")
            _check_depth(len(keys))
        elif event == "map_key":
            keys[-1] = value
        elif event == "end_map":
            keys.pop()
        elif event == "start_array":
            path = tuple(keys)
            yield from ((path, True, item) for item in _items(events, path, is_wanted))
        elif event != "null":
            yield tuple(keys), False, value


def _items(
    events: Iterator[tuple[str, str, Any]], path: Path, is_wanted: Callable[[Path], bool]
) -> Iterator[Any]:
    """Of the list that has just begun. An item that is not wanted is passed over, which is quicker."""
    depth, builder = 0, None
    for _, event, value in events:
        if not depth:
            if event == "end_array":
                return
            builder = ijson.ObjectBuilder() if is_wanted(path) else None
        if builder:
            builder.event(event, value)
        if event in _DEEPER:
            _check_depth(len(path) + (depth := depth + _DEEPER[event]))
        if builder and not depth:
            yield builder.value


def _outline(stream: IO[str], recognize: Recognizer) -> tuple[Outside, list[Path], Counter[Path]]:
    """The values outside any list, the lists that hold reviews, and the objects tried in each list."""
    outside: Outside = defaultdict(dict)
    reviewed, tried = dict[Path, None](), Counter[Path]()
    for path, is_item, value in _parts(
        stream, lambda p: p not in reviewed and tried[p] < _TRIED_ITEMS
    ):
        if not is_item:
            for at in range(len(path)):
                outside[path[:at]][path[at:]] = value
        elif isinstance(value, dict):
            tried[path] += 1
            if not _is_sellers(path[-1] if path else "") and next(
                _reviews(value, {}, recognize), None
            ):
                reviewed[path] = None
    return outside, list(reviewed), tried


def _contexts(outside: Outside, paths: list[Path]) -> dict[Path, Cells]:
    """What the objects around each list say. One that holds several lists may only be their index."""
    owners = Counter(path[:at] for path in paths for at in range(len(path)))
    contexts: dict[Path, Cells] = {}
    for path in paths:
        cells: Cells = {}
        for around in (path[:at] for at in range(len(path))):
            if owners[around] == 1 or (around == path[:-1] and len(outside[around]) < _MOST_SHARED):
                cells |= {".".join(keys): value for keys, value in outside[around].items()}
        own = next((path[at - 1] for at in range(1, len(path) + 1) if owners[path[:at]] <= 1), "")
        contexts[path] = _as_context(cells) | ({GROUP: own} if len(paths) > 1 else {})
    return contexts


def _whole(open_text: Callable[[], IO[str]], recognize: Recognizer) -> Iterator[Record]:
    outside, paths, tried = _outline(open_text(), recognize)
    top = tuple(map(".".join, outside[()]))
    # With no list of reviews, the document may be one review, or a list whose columns need mapping.
    if not paths and (not tried or recognize(top).has_text or "@type" in top):
        whole = ijson.items(_Utf8(open_text()), "", use_float=True, multiple_values=True)
        items = ((item, dict[str, Any]()) for item in whole)
    else:
        contexts = _contexts(outside, paths or [tried.most_common(1)[0][0]])
        parts = _parts(open_text(), contexts.__contains__)
        items = ((item, contexts[path]) for path, is_item, item in parts if is_item)
    numbers = count(1)
    for item, context in items:
        try:
            yield from [_record(next(numbers), row) for row in _records(item, context, recognize)]
        except TypeError as error:
            yield Record(next(numbers), (), (), str(error))
