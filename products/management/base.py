import fcntl
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from products.errors import InputError


def add_filters(parser: ArgumentParser) -> None:
    parser.add_argument("--since", metavar="YYYY-MM-DD")
    parser.add_argument("--until", metavar="YYYY-MM-DD")
    parser.add_argument("--language", help="only texts in en, ar, ur or ur-Latn")
    parser.add_argument("--source", metavar="NAME")
    parser.add_argument("--verified", action="store_true", help="only verified purchases")


class SiteCommand(BaseCommand):
    """Brings the database up to date first, and reports bad input without a traceback."""

    requires_system_checks = ()

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            _migrate()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(error) from error
        except OperationalError as error:
            raise CommandError(f"The database failed: {error}") from error


def _migrate() -> None:
    with (settings.HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
