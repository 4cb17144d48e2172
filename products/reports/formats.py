"""The formats by extension."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import IO

from django.utils import translation

from products.reports import content
from products.reports.document import Contents, sanitized
from products.reports.snapshot import OpinionRow, Snapshot
from products.summaries import exports

FORMATS = {
    "pdf": "products.reports.pdf:write",
    "pptx": "products.reports.slides:write",
    "xlsx": "products.reports.workbook:write",
    "csv": "products.reports.formats:write_csv",
}


def write_csv(contents: Contents, file: IO[bytes]) -> None:
    file.write("".join(exports.csv_lines(exports.table(contents.summary))).encode())


def write(
    extension: str, snapshot: Snapshot, opinions: Iterable[OpinionRow], file: IO[bytes]
) -> None:
    with translation.override(snapshot.language):
        resolve_name(FORMATS[extension])(
            Contents(sanitized(content.compose(snapshot)), snapshot.summary, opinions), file
        )
