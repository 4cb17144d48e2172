"""A text is what its imports supplied, the later over the earlier. Runs inside `writing()`.

Each supply keeps only the values that differ from the text's, so any import can be taken out again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from typing import Any

from products.counting import removal
from products.models import Site, Stage, Supply, Text, bulk

Values = dict[str, Any]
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


def merged(earlier: Values, later: Values) -> Values:
    replaced = (
        (*_ALWAYS_REPLACED, "title") if later["body"] != earlier["body"] else _ALWAYS_REPLACED
    )
    return {
        name: later[name] if later[name] is not None or name in replaced else earlier[name]
        for name in SUPPLIED
    }


def differences(supplied: Values, current: Values) -> Values | None:
    return {name: supplied[name] for name in SUPPLIED if supplied[name] != current[name]} or None


def stored(**condition: Any) -> list[Values]:
    return list(Text.objects.filter(**condition).values("id", "identity", "stage", *SUPPLIED))


def as_row(values: Values) -> list[Any]:
    return [
        value.isoformat() if isinstance(value, date) else value
        for value in map(values.__getitem__, SUPPLIED)
    ]


def _supplied(supply: Supply, current: Values) -> Values:
    given = dict(supply.differences or {})
    if given.get("date"):
        given["date"] = date.fromisoformat(given["date"])
    return current | given


def refold(site: Site, texts: Collection[Values]) -> list[int]:
    """Brings texts in line with their supplies, after one was added or taken out. Returns the changed ones."""
    supplies = defaultdict(list)
    for supply in Supply.objects.filter(text__in=[text["id"] for text in texts]).order_by("source"):
        supplies[supply.text_id].append(supply)
    changes, rewritten = [], []
    for current in texts:
        given = [_supplied(supply, current) for supply in supplies[current["id"]]]
        result = given[0]
        for later in given[1:]:
            result = merged(result, later)
        if differences(result, current):
            changes.append((current, result))
            for supply, values in zip(supplies[current["id"]], given, strict=True):
                supply.differences = differences(values, result)
                rewritten.append(supply)
    field = Supply._meta.get_field("differences")
    bulk.update(
        Supply, ["differences"], [(bulk.prepared(field, s.differences), s.pk) for s in rewritten]
    )
    _apply(site, changes)
    return [current["id"] for current, _ in changes]


def _apply(site: Site, changes: Iterable[tuple[Values, Values]]) -> None:
    rows, edited, ids = [], [], []
    for old, new in changes:
        is_edited = (old["title"], old["body"]) != (new["title"], new["body"])
        edited += [old["id"]] * is_edited
        ids.append(old["id"])
        rows.append(
            (
                *as_row(new),
                Stage.TO_ANALYZE if is_edited else min(old["stage"], Stage.TO_COUNT),
                old["id"],
            )
        )
    if rows:
        removal.recount_neighbors(ids)
        removal.unread(site, edited)
        bulk.update(Text, (*SUPPLIED, "stage"), rows)
        removal.recount_neighbors(ids)
