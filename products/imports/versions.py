"""A text is what its imports supplied, the later over the earlier. Runs inside `writing()`.

Each supply keeps only the values that differ from the text's, so any import can be taken out again.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import reduce
from operator import itemgetter
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from products.counting import removal
from products.models import Site, Stage, Supply, Text, bulk

Values = dict[str, Any]
Row = tuple[Any, ...]
# These stand or fall together. Of the others, a later import's blank leaves the earlier value.
_ALWAYS_REPLACED = ("listing_id", "thread_id", "body", "copy_key")
SUPPLIED = (
    *_ALWAYS_REPLACED,
    *(
        "is_comment",
        "parent",
        "title",
        "stars",
        "date",
        "date_is_estimate",
        "writer",
        "verified",
        "helpful",
        "source",
        "url",
    ),
)
_ENCODER = DjangoJSONEncoder()
_STORED = ("identity", "id", "stage", *SUPPLIED)


def merged(earlier: Values, later: Values) -> Values:
    replaced = (
        (*_ALWAYS_REPLACED, "title") if later["body"] != earlier["body"] else _ALWAYS_REPLACED
    )
    return {
        name: later[name] if later[name] is not None or name in replaced else earlier[name]
        for name in SUPPLIED
    }


def differences(given: Values, current: Values) -> Values | None:
    return {name: given[name] for name in SUPPLIED if given[name] != current[name]} or None


def as_json(found: Values | None) -> str | None:
    return _ENCODER.encode(found) if found else None


def rows(**condition: Any) -> dict[str, Row]:
    return {row[0]: row for row in Text.objects.filter(**condition).values_list(*_STORED)}


def supplied(row: Row) -> Row:
    return row[-len(SUPPLIED) :]


def named(row: Row) -> Values:
    return dict(zip(_STORED, row, strict=True))


def stored(**condition: Any) -> list[Values]:
    return list(map(named, rows(**condition).values()))


def _as_given(current: Values, found: Values | None) -> Values:
    if found and found.get("date"):
        found["date"] = date.fromisoformat(found["date"])
    return current | found if found else current


def refold(site: Site, texts: Collection[Values]) -> list[int]:
    """Brings texts in line with their supplies, after one was added or taken out. Returns the changed ones."""
    supplies = defaultdict(list)
    theirs = Supply.objects.filter(text__among=[text["id"] for text in texts]).order_by("source")
    for text, pk, found in theirs.values_list("text", "pk", "differences"):
        supplies[text].append((pk, found))
    changes, rewritten = [], []
    for current in texts:
        given = {pk: _as_given(current, found) for pk, found in supplies[current["id"]]}
        result = reduce(merged, given.values())
        if differences(result, current):
            changes.append((current, result))
            rewritten += [
                (as_json(differences(values, result)), pk) for pk, values in given.items()
            ]
    bulk.update(Supply, ["differences"], rewritten)
    _apply(site, changes)
    return [current["id"] for current, _ in changes]


def _apply(site: Site, changes: list[tuple[Values, Values]]) -> None:
    def changing(*names: str) -> list[int]:
        own = itemgetter(*names)
        return [old["id"] for old, new in changes if own(old) != own(new)]

    if not changes:
        return
    columns = [name for name in SUPPLIED if changing(name)]
    edited, moved = set(changing("title", "body")), changing(*_ALWAYS_REPLACED, "parent")
    rows = [
        (
            *(new[name] for name in columns),
            Stage.TO_ANALYZE if old["id"] in edited else min(old["stage"], Stage.TO_COUNT),
            old["id"],
        )
        for old, new in changes
    ]
    removal.recount_neighbors(moved)
    removal.unread(site, edited)
    bulk.update(Text, (*columns, "stage"), rows)
    removal.recount_neighbors(moved)
