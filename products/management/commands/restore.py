from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from products import backup
from products.errors import InputError
from products.management.base import SiteCommand


class Command(SiteCommand):
    help = "Loads a backup, into SQLite or PostgreSQL, whichever it was made on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite a site that has data")

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        try:
            backup.restore(file, replace)
        except OSError as error:
            raise InputError(f"Cannot restore {file}: {error.strerror}.") from error
        self.stdout.write(f"Restored {file}")
