"""Rejected rows, kept so that they can be fixed and loaded again, and without writers' names."""

from collections.abc import Iterator
from contextlib import suppress

from products.imports import limits, values
from products.imports.blocks import Block
from products.imports.entries import Entries
from products.models import Erasure, Import, Reject

# Each is a name that the importer knows.
HEADERS = {
    "id": "review id", "listing": "listing id", "product": "product", "products": "products", "brand": "brand",
    "category": "category", "title": "title", "text": "text", "stars": "rating", "best": "best rating",
    "date": "date", "writer_hash": "writer hash", "verified": "verified", "helpful": "helpful",
    "parent": "parent id", "video": "video id", "html": "text display", "kind": "kind of text", "occurrence": "occurrence in the original file",
    "source": "source", "url": "url",
}  # fmt: skip


def of(block: Block, entries: Entries) -> list[Reject]:
    """Its faulty rows, with what their file and their import said of all rows."""
    return [_of(block.part(at, at + 1), entries) for at in block.faults]


def _of(row: Block, entries: Entries) -> Reject:
    options, survey = entries.options, entries.survey
    cells = {name: row[name][0][: limits.TEXT_CHARACTERS] for name in HEADERS}
    cells["writer_hash"] = entries.writers(row)[0] or ""
    with suppress(ValueError):
        cells["date"] = (
            cells["date"] and values.day(cells["date"], survey.date_order)[0].isoformat()
        )
    given = {
        "product" if len(options.products) == 1 else "products": "; ".join(options.products),
        "category": options.category,
        "kind": "comment" if row.layout.are_comments else "",
        "source": options.source or row.layout.source,
        "best": f"{survey.scale:g}" if cells["stars"] else "",
    }
    known = {name: value for name, cell in cells.items() if (value := cell or given.get(name))}
    return Reject(row=row.numbers[0], reason=row.faults[0], cells=known)


def erased(number: int) -> Reject:
    return Reject(row=number, reason="An admin erased it.", cells={})


def save(rejects: list[Reject], source: Import, document: str) -> None:
    writers = {reject.cells["writer_hash"] for reject in rejects if "writer_hash" in reject.cells}
    gone = set(Erasure.objects.filter(marker__among=writers).values_list("marker", flat=True))
    for reject in rejects:
        reject.source = source
        reject.reason = f"{document}: {reject.reason}" if document else reject.reason
        if reject.cells.get("writer_hash") in gone:
            reject.cells = {}
    Reject.objects.bulk_create(sorted(rejects, key=lambda reject: reject.row))


def table(source: Import) -> Iterator[list[str | int]]:
    yield ["original row", "reason for rejection", *HEADERS.values()]
    for reject in source.rejects.order_by("pk").iterator():
        yield [reject.row, reject.reason, *(reject.cells.get(name, "") for name in HEADERS)]
