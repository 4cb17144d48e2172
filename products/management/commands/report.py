import shutil
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from products.errors import InputError
from products.management.base import SiteCommand, add_filters
from products.reports import formats, snapshot
from products.reports.choices import Choices
from products.summaries.filters import Filters


class Command(SiteCommand):
    help = "Writes a report on the first product, against the others."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("products", nargs="*", metavar="PRODUCT")
        parser.add_argument(
            "--output", type=Path, required=True, metavar="FILE", help=".pdf, .xlsx, .pptx or .csv"
        )
        parser.add_argument(
            "--category", default="", metavar="NAME", help="add its most reviewed products"
        )
        parser.add_argument(
            "--lang", choices=("en", "ar", "ur"), default="en", help="the report's own language"
        )
        add_filters(parser)

    def handle(
        self, *, products: list[str], output: Path, category: str, lang: str, **given: Any
    ) -> None:
        extension = output.suffix.lower().removeprefix(".")
        if extension not in formats.FORMATS:
            raise InputError(
                f"The file's name must end in one of: {', '.join(f'.{name}' for name in formats.FORMATS)}."
            )
        frozen, opinions = snapshot.take(
            Choices(products, category, Filters.parse(given).as_query(), lang)
        )
        try:
            # An earlier file of that name is kept until the new one is whole.
            with TemporaryFile() as draft:
                formats.write(extension, frozen, opinions, draft)
                draft.seek(0)
                with output.open("wb") as file:
                    shutil.copyfileobj(draft, file)
        except OSError as error:
            raise InputError(f"Cannot write {output}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {output}")
