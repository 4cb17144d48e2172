import json
from argparse import ArgumentParser
from typing import Any

from products.catalog import names
from products.management.base import SiteCommand, add_filters
from products.summaries import build, exports, wording
from products.summaries.filters import Filters
from products.summaries.labels import percent
from products.summaries.shapes import Summary


class Command(SiteCommand):
    help = "Compares two to four products, each given by name, alias, listing id or slug."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("products", nargs="+", metavar="PRODUCT")
        parser.add_argument("--json", action="store_true")
        add_filters(parser)

    def handle(self, *, products: list[str], **given: Any) -> None:
        summary = build.comparison(list(map(names.find, products)), Filters.parse(given))
        lines = (
            [json.dumps(exports.as_json(summary), ensure_ascii=False, indent=1)]
            if given["json"]
            else _plain(summary)
        )
        self.stdout.write("\n".join(lines))


def _plain(summary: Summary) -> list[str]:
    table = [["", *(product.name for product in summary.products), ""]]
    for row in summary.features:
        cells = (
            f"{percent(t.share)} of {t.decided:,}" if t.decided else "no data"
            for t in row.by_product.values()
        )
        table.append([wording.label(row), *cells, wording.verdict(summary, row)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    rows = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in table]
    named = summary.product
    wins = [
        f"{named(w.winner).name} preferred to {named(w.loser).name} on {w.feature}: {w.count:,}"
        for w in summary.head_to_head
    ]
    lines = [
        wording.headline(summary),
        *wording.findings(summary),
        wording.basis(summary),
        "",
        *rows,
        *([""] if wins else []),
        *wins,
    ]
    return [
        "".join(character if character.isprintable() else " " for character in line)
        for line in lines
    ]
