"""Rejected rows, kept so that they can be fixed and loaded again, and without writers' names."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from products.catalog.offers import Offer
from products.counting import identity
from products.imports import limits, values
from products.imports.blocks import Block
from products.imports.entries import Entries
from products.imports.inference import PRODUCT_KIND
from products.models import Erasure, Import, Reject

_LEAST_OWN_WORDS = 4
_ERASED = "An admin erased it."
# Each is a name that the importer knows.
HEADERS = {
    "id": "review id", "listing": "listing id", "product": "product", "products": "products", "brand": "brand",
    "category": "category", "title": "title", "text": "text", "stars": "rating", "best": "best rating",
    "date": "date", "writer_hash": "writer hash", "verified": "verified", "helpful": "helpful",
    "parent": "parent id", "video": "video id", "html": "text display", "kind": "kind of text", "occurrence": "occurrence in the original file",
    "source": "source", "url": "url", "listing_url": "product url", "price": "price",
}  # fmt: skip


def of(block: Block, entries: Entries) -> list[Reject]:
    """Its faulty rows, with what their file and their import said of all rows."""
    return [_of(block.part(at, at + 1), entries) for at in block.faults]


def _of(row: Block, entries: Entries) -> Reject:
    options, survey = entries.options, entries.survey
    cells = {name: row[name][0][: limits.TEXT_CHARACTERS] for name in HEADERS}
    cells["writer_hash"] = entries.writers(row)[0] or ""
    with suppress(ValueError):
        day, is_estimate = values.day(cells["date"], survey.date_order)
        cells["date"] = values.ESTIMATE * (is_estimate or row.layout.dates_are_estimates) + str(day)
    given = {
        "product" if len(options.products) == 1 else "products": "; ".join(options.products),
        "category": options.category,
        "kind": PRODUCT_KIND if survey.is_product_file else "comment" * row.layout.are_comments,
        "source": options.source or row.layout.source,
        "best": f"{survey.scale:g}" if cells["stars"] else "",
    }
    known = {name: value for name, cell in cells.items() if (value := cell or given.get(name))}
    return Reject(row=row.numbers[0], reason=row.faults[0], cells=known)


def erased(number: int) -> Reject:
    return Reject(row=number, reason=_ERASED, cells={})


def _words(reject: Reject) -> bytes:
    text, html, title = (reject.cells.get(name, "") for name in ("text", "html", "title"))
    return identity.words_of(values.prose(text or html or title, is_html=not text))


def _markers(reject: Reject) -> set[str]:
    """Those that would keep the row out, if it could be read."""
    cells, writer = reject.cells, reject.cells.get("writer_hash")
    offer = Offer(*(cells.get(name, "") for name in ("listing", "product", "brand")))
    own = identity.by_id(cells["id"], cells.get("video") or offer.scope) if "id" in cells else None
    return set(filter(None, (writer, own, identity.erasure_marker(_words(reject), writer))))


def save(rejects: list[Reject], source: Import, document: str) -> None:
    markers = list(map(_markers, rejects)) if Erasure.objects.exists() else [set()] * len(rejects)
    found = Erasure.objects.filter(marker__among=set().union(*markers))
    gone = set(found.values_list("marker", flat=True))
    for reject, own in zip(rejects, markers, strict=True):
        if own & gone:
            reject.cells, reject.reason = {}, _ERASED
        reject.source = source
        reject.reason = f"{document}: {reject.reason}" if document else reject.reason
    Reject.objects.bulk_create(sorted(rejects, key=lambda reject: reject.row))


def erase(markers: set[str], texts: Collection[bytes]) -> None:
    """Empties the rows that hold erased texts, or part of one."""
    whole = b"\n".join(texts)

    def is_erased(reject: Reject) -> bool:
        words = _words(reject)
        is_part = len(words.split()) >= _LEAST_OWN_WORDS and words in whole
        return is_part or bool(markers & _markers(reject))

    gone = [reject.pk for reject in Reject.objects.iterator() if is_erased(reject)]
    Reject.objects.filter(pk__among=gone).update(cells={}, reason=_ERASED)


def table(source: Import) -> Iterator[list[str | int]]:
    yield ["original row", "reason for rejection", *HEADERS.values()]
    for reject in source.rejects.order_by("pk").iterator():
        yield [reject.row, reject.reason, *(reject.cells.get(name, "") for name in HEADERS)]
