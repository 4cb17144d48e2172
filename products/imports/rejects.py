"""Rejected rows, kept so that they can be fixed and loaded again, and without writers' names."""

from collections.abc import Iterator
from contextlib import suppress

from products.imports import limits, values
from products.imports.crawl import Row
from products.imports.entries import Entries
from products.imports.layouts import shape_of
from products.models import Erasure, Import, Reject

# Each is a name that the importer knows.
HEADERS = {
    "id": "review id", "listing": "listing id", "product": "product", "products": "products", "brand": "brand",
    "category": "category", "title": "title", "text": "text", "stars": "rating", "best": "best rating",
    "date": "date", "writer_hash": "writer hash", "verified": "verified", "helpful": "helpful",
    "parent": "parent id", "video": "video id", "html": "text display", "kind": "kind of text", "occurrence": "occurrence in the original file",
    "source": "source", "url": "url",
}  # fmt: skip


def of(row: Row, reason: str, entries: Entries) -> Reject:
    """The row, with what its file and its import said of all rows."""
    cells = {
        name: row.cells[name][: limits.TEXT_CHARACTERS] for name in HEADERS if name in row.cells
    }
    fields = shape_of(row.headers, tuple(entries.survey.columns.items())).fields
    if row.fault and "writer" in fields:
        # Its cells have slipped, so the writer's name may stand in any later column.
        first = min(map(row.headers.index, fields["writer"]))
        cells = {
            name: cell for name, cell in cells.items() if row.headers.index(fields[name][0]) < first
        }
    else:
        cells["writer_hash"] = entries.writer(row) or ""
    options, survey = entries.options, entries.survey
    with suppress(KeyError, ValueError):
        cells["date"] = values.day(cells["date"], survey.date_order)[0].isoformat()
    given = {
        "product" if len(options.products) == 1 else "products": "; ".join(options.products),
        "category": options.category,
        "kind": "comment" if row.layout.are_comments else "",
        "source": options.source or row.layout.source,
        "best": f"{survey.scale:g}" if "stars" in cells else "",
    }
    return Reject(
        row=row.number, reason=reason, cells={k: v for k, v in (given | cells).items() if v}
    )


def erased(row: Row) -> Reject:
    return Reject(row=row.number, reason="An admin erased it.", cells={})


def without_erased_writers(rejects: list[Reject]) -> list[Reject]:
    writers = {reject.cells["writer_hash"] for reject in rejects if "writer_hash" in reject.cells}
    gone = set(Erasure.objects.filter(marker__in=writers).values_list("marker", flat=True))
    for reject in rejects:
        if reject.cells.get("writer_hash") in gone:
            reject.cells = {}
    return rejects


def table(source: Import) -> Iterator[list[str | int]]:
    yield ["original row", "reason for rejection", *HEADERS.values()]
    for reject in source.rejects.order_by("pk").iterator():
        yield [reject.row, reject.reason, *(reject.cells.get(name, "") for name in HEADERS)]
