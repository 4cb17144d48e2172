"""Sorts a batch of entries into new, updated, unchanged and duplicate, and stores it."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Max, QuerySet, Value

from products.catalog.shelf import Shelf
from products.counting import identity
from products.counting.subjects import Subjects
from products.imports import versions
from products.imports.entries import Columns, where
from products.imports.tally import Tally
from products.imports.versions import SUPPLIED, Values
from products.models import Erasure, Import, Site, Stage, Supply, Text, bulk

_UNREAD = {"stage": Stage.TO_ANALYZE.value, "language": "", "is_spam": False, "method": ""}


@dataclass
class Sorted:
    """Stored texts are `same` as their rows, or `differing`, each beside what its row says."""

    counts: Counter[str] = field(default_factory=Counter)
    new: Columns = field(default_factory=dict)
    same: set[int] = field(default_factory=set)
    differing: list[tuple[Values, Values]] = field(default_factory=list)
    copied: set[int] = field(default_factory=set)


def are_erased(entries: Columns) -> list[bool]:
    if not Erasure.objects.exists():
        return [False] * len(entries["identity"])
    markers = (
        entries["identity"],
        entries["writer"],
        list(map(identity.erasure_marker, entries["words"], entries["writer"])),
    )
    found = Erasure.objects.filter(marker__among=set().union(*markers) - {None})
    erased = set(found.values_list("marker", flat=True))
    return [not erased.isdisjoint(own) for own in zip(*markers, strict=True)]


class Sorter:
    """Remembers the texts, and each product's copies, that the file has held so far."""

    def __init__(self) -> None:
        self.seen, self.copies = Tally(), Tally()

    def sort(self, entries: Columns, shelf: Shelf) -> Sorted:
        are_first = [not before for before in self.seen.add(entries["identity"])]
        entries = where(entries, are_first)
        places = shelf.places(entries["subject"])
        entries = entries | {
            "listing_id": [place.listing for place in places],
            "thread_id": [place.thread for place in places],
            "products": [place.products for place in places],
        }
        stored = versions.rows(identity__among=set(entries["identity"]))
        are_stored = list(map(stored.__contains__, entries["identity"]))
        result = Sorted(Counter(duplicate=are_first.count(False)))
        if stored:
            _compare(where(entries, are_stored), stored, result)
        result.new = where(entries, [not is_stored for is_stored in are_stored])
        self._count_new(result)
        return result

    def _count_new(self, result: Sorted) -> None:
        """A copy is stored too, since it counts if its original is undone or moved."""
        keys = result.new["copy_key"]
        rows = [at for at, key in enumerate(keys) if key for _ in result.new["products"][at]]
        pairs = [
            (key, product)
            for key, products in zip(keys, result.new["products"], strict=True)
            if key
            for product in products
        ]
        stored = _stored_copies(set(keys) - {None})
        originals = {
            at
            for at, pair, before in zip(rows, pairs, self.copies.add(pairs), strict=True)
            if not before and pair not in stored
        }
        copies = len(set(rows)) - len(originals)
        result.counts.update(duplicate=copies, new=len(keys) - copies)
        result.copied = {key for key, _ in stored if key}


def _compare(entries: Columns, stored: dict[str, versions.Row], result: Sorted) -> None:
    given = zip(*(entries[name] for name in SUPPLIED), strict=True)
    others = []
    for key, products, row in zip(entries["identity"], entries["products"], given, strict=True):
        if versions.supplied(stored[key]) == row:
            result.same.add(stored[key][1])
        else:
            others.append(
                (versions.named(stored[key]), dict(zip(SUPPLIED, row, strict=True)), products)
            )
    products_of = Subjects((current["listing_id"], None) for current, _, _ in others)
    updated = 0
    for current, values, products in others:
        # Another title for the same product is no change.
        listing = current["listing_id"]
        if listing and values["listing_id"] and products_of(listing, None) == products:
            values["listing_id"] = listing
        if differences := versions.differences(values, current):
            result.differing.append((current, differences))
            updated += bool(versions.differences(versions.merged(current, values), current))
        else:
            result.same.add(current["id"])
    result.counts.update(updated=updated, unchanged=len(entries["identity"]) - updated)


def _stored_copies(keys: set[int]) -> set[tuple[int | None, int]]:
    rows = list(
        Text.objects.filter(copy_key__among=keys).values_list("copy_key", "listing", "thread")
    )
    subjects = Subjects((listing, thread) for _, listing, thread in rows)
    return {
        (key, product) for key, listing, thread in rows for product in subjects(listing, thread)
    }


def write(site: Site, source: Import, batch: Sorted) -> list[int]:
    """Returns the texts that are now waiting for analysis or counting. Runs inside `writing()`."""
    Text.objects.filter(copy_key__among=batch.copied).count_again()
    Text.objects.filter(identity__among=set(batch.new["parent"]) - {None}).count_again()
    new = Text.objects.filter(pk__gt=Text.objects.aggregate(last=Max("pk", default=0))["last"])
    unread = {name: [value] * len(batch.new["identity"]) for name, value in _UNREAD.items()}
    bulk.insert_columns(Text, {name: batch.new[name] for name in ("identity", *SUPPLIED)} | unread)
    _supply(source, new)
    _supply(source, Text.objects.filter(pk__among=batch.same))
    bulk.insert(
        Supply,
        ("source_id", "text_id", "differences"),
        [(source.pk, text["id"], versions.as_json(found)) for text, found in batch.differing],
    )
    changed = versions.refold(site, [text for text, _ in batch.differing])
    return [*new.values_list("pk", flat=True), *changed]


def _supply(source: Import, texts: QuerySet[Text]) -> None:
    bulk.insert_query(Supply, ("text_id", "source_id"), texts.values_list("pk", Value(source.pk)))
