"""The `tarjih` command, which is also manage.py."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    if sys.argv[1:2] == ["analyze"]:
        # It needs neither settings nor a data folder, and starts sooner without them.
        from products.management.commands.analyze import Command  # noqa: PLC0415

        Command().run_from_argv(sys.argv)
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
        execute_from_command_line(sys.argv)
