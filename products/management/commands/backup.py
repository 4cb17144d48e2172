from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from products import backup
from products.errors import InputError
from products.management.base import SiteCommand


class Command(SiteCommand):
    help = "Writes the site's data and reports to one file. The site may be serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            backup.save(file)
        except OSError as error:
            raise InputError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {file}")
