"""Sorts a batch of entries into new, updated, unchanged and duplicate, and stores it."""

from collections import Counter
from dataclasses import dataclass, field

from products.catalog.shelf import Shelf
from products.counting.subjects import Subjects
from products.imports import versions
from products.imports.entries import Entry
from products.imports.versions import SUPPLIED, Values
from products.models import Erasure, Import, Site, Stage, Supply, Text, bulk

_UNREAD = {"stage": Stage.TO_ANALYZE.value, "language": "", "is_spam": False, "method": ""}


@dataclass
class Sorted:
    counts: Counter[str] = field(default_factory=Counter)
    new: dict[str, Values] = field(default_factory=dict)
    known: list[tuple[Values, Values]] = field(default_factory=list)
    copied: set[int] = field(default_factory=set)


def erased(entries: list[Entry]) -> set[str]:
    if not Erasure.objects.exists():
        return set()
    markers = {marker for entry in entries for marker in entry.markers}
    return set(Erasure.objects.filter(marker__in=markers).values_list("marker", flat=True))


class Sorter:
    """Remembers what the file has held so far."""

    def __init__(self) -> None:
        self.seen: set[int] = set()
        # A dry run cannot look for its own earlier rows in the database.
        self.unstored_copies: set[int] = set()

    def is_repeat(self, entry: Entry) -> bool:
        count = len(self.seen)
        self.seen.add(int(entry.identity[:15], 16))
        return len(self.seen) == count

    def sort(self, entries: list[Entry], shelf: Shelf) -> Sorted:
        result = Sorted()
        firsts = [entry for entry in entries if not self.is_repeat(entry)]
        result.counts["duplicate"] = len(entries) - len(firsts)
        stored = {
            text["identity"]: text
            for text in versions.stored(identity__in=[e.identity for e in firsts])
        }
        copies = _stored_copies(
            {e.values["copy_key"] for e in firsts if e.identity not in stored} - {None}
        )
        products_of = Subjects((text["listing_id"], None) for text in stored.values())
        batch_copies = self.unstored_copies if shelf.dry_run else set()
        for entry in firsts:
            place = shelf.place(entry.offers, entry.video_id, entry.is_in_thread)
            values = entry.values | {"listing_id": place.listing, "thread_id": place.thread}
            if current := stored.get(entry.identity):
                # Another title for the same product is no change.
                if (
                    place.listing
                    and current["listing_id"]
                    and products_of(current["listing_id"], None) == place.products
                ):
                    values["listing_id"] = current["listing_id"]
                result.known.append((current, values))
                result.counts[
                    "updated"
                    if versions.differences(versions.merged(current, values), current)
                    else "unchanged"
                ] += 1
                continue
            keys = {
                hash((values["copy_key"], product))
                for product in place.products
                if values["copy_key"]
            }
            if keys & copies:
                result.copied.add(entry.values["copy_key"])
            result.counts[
                "duplicate"
                if keys and all(k in copies or k in batch_copies for k in keys)
                else "new"
            ] += 1
            result.new[entry.identity] = values
            batch_copies |= keys
        return result


def _stored_copies(keys: set[int]) -> set[int]:
    rows = list(Text.objects.filter(copy_key__in=keys).values_list("copy_key", "listing", "thread"))
    subjects = Subjects((listing, thread) for _, listing, thread in rows)
    return {
        hash((key, product))
        for key, listing, thread in rows
        for product in subjects(listing, thread)
    }


def write(site: Site, source: Import, batch: Sorted) -> list[int]:
    """Returns the texts that are now waiting for analysis or counting. Runs inside `writing()`."""
    Text.objects.filter(copy_key__in=batch.copied).count_again()
    Text.objects.filter(
        identity__in={values["parent"] for values in batch.new.values()} - {None}
    ).count_again()
    last = Text.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    rows = [
        (identity, *versions.as_row(values), *_UNREAD.values())
        for identity, values in batch.new.items()
    ]
    bulk.insert(Text, ("identity", *SUPPLIED, *_UNREAD), rows)
    new_ids = list(Text.objects.filter(pk__gt=last).values_list("pk", flat=True))
    json = Supply._meta.get_field("differences")
    given = [(current, versions.differences(values, current)) for current, values in batch.known]
    supplies = [
        (source.pk, current["id"], found and bulk.prepared(json, found)) for current, found in given
    ]
    bulk.insert(
        Supply,
        ("source_id", "text_id", "differences"),
        supplies + [(source.pk, pk, None) for pk in new_ids],
    )
    differing = [current for current, found in given if found]
    return new_ids + (versions.refold(site, differing) if differing else [])
