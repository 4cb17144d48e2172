"""Tells a source's ids from row numbers, which would make one file's reviews overwrite another's."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from products.counting import identity
from products.imports import versions
from products.imports.blocks import Block
from products.imports.entries import Entries
from products.imports.headers import plain
from products.imports.options import Options, QuestionError
from products.imports.survey import Survey

_CHECKED_ROWS, _CHECKED_RUNS = 200, 5
_QUESTION = (
    "The ids in this file are also those of quite other reviews. If they are row numbers, read no column as "
    "the review's id, and undo and load again any import that had such ids. If the reviews were rewritten, "
    "name the id's column."
)
_ROW_NUMBER = re.compile(r"\D*(\d+)")


class _Row(NamedTuple):
    id: str
    scope: str
    words: bytes
    writer: str | None


def check(surveys: list[Survey], options: Options, salt: str) -> None:
    earlier: dict[tuple[str, str], _Row] = {}
    for found in surveys:
        if "id" in found.answers or found.is_product_file or "id" not in found.read_as.values():
            continue
        entries = Entries(found, options, salt)
        is_bare = any(plain(header) == "id" for header in found.read_as)
        for block in islice(_beginnings(found), _CHECKED_RUNS):
            rows = _numbered(block, entries)
            if _disagree(rows, _stored(rows) | earlier, is_bare):
                raise QuestionError(
                    _QUESTION, "--map id= (nothing after the sign) or --map id=COLUMN"
                )
            earlier |= {(row.id, row.scope): row for row in rows}


def _beginnings(found: Survey) -> Iterator[Block]:
    """The first rows, and those where the ids start again, as in files that were joined."""
    first = next(iter(found.blocks))["id"][0]
    for block in found.blocks if _ROW_NUMBER.fullmatch(first) else ():
        starts = [at for at, own in enumerate(block["id"]) if own == first]
        for start, end in pairwise((*starts, len(block))):
            yield block.part(start, min(end, start + _CHECKED_ROWS))


def _numbered(block: Block, entries: Entries) -> list[_Row]:
    block.faults.update(
        (at, "") for at, own in enumerate(block["id"]) if not _ROW_NUMBER.fullmatch(own)
    )
    read = entries(block)
    ids = [own for at, own in enumerate(block["id"]) if at not in block.faults]
    scopes = [subject.scope for subject in read["subject"]]
    return list(map(_Row, ids, scopes, read["words"], read["writer"]))


def _stored(rows: list[_Row]) -> dict[tuple[str, str], _Row]:
    """The texts that any of these ids stands for under any of these products."""
    scopes = {row.scope for row in rows}
    places = {identity.by_id(row.id, scope): (row.id, scope) for row in rows for scope in scopes}
    places |= {identity.by_id(row.id, row.scope): (row.id, row.scope) for row in rows}
    return {
        (place := places[text["identity"]]): _Row(
            *place, identity.words_of(text["body"]), text["writer"]
        )
        for text in versions.stored(identity__among=places.keys())
    }


def _disagree(rows: list[_Row], known: dict[tuple[str, str], _Row], is_bare: bool) -> bool:
    """An edit keeps a review's writer and, mostly, some of its words. `is_bare` is for a header "id"."""
    pairs = [(row, known[row.id, row.scope]) for row in rows if (row.id, row.scope) in known]
    unlike = [
        (row, old)
        for row, old in pairs
        if not (row.writer and row.writer == old.writer) and not _overlap(row.words, old.words)
    ]
    are_counted = _are_counted(rows)
    if len(unlike) >= max(3, (0.25 if is_bare and are_counted else 0.7) * len(pairs)):
        return True
    now, before = ({row[:3] for row in side} for side in (rows, known.values()))
    moved = {row[1:] for row in now - before} & {row[1:] for row in before - now}
    return are_counted and (
        len(moved) >= max(2, 0.25 * len(known))
        or any(row.writer and old.writer for row, old in unlike)
    )


def _are_counted(rows: list[_Row]) -> bool:
    """From 0 or 1 upward, but for the gaps that unreadable rows leave."""
    numbers = [int(_ROW_NUMBER.sub(r"\1", row.id)[:18]) for row in rows]
    return bool(rows) and numbers == sorted(set(numbers)) and numbers[-1] <= 1.1 * len(rows) + 1


def _overlap(first: bytes, second: bytes) -> bool:
    old, new = set(first.split()), set(second.split())
    return len(old & new) > 0.4 * min(len(old), len(new))
