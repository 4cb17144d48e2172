import os
from argparse import ArgumentParser
from typing import Any

from django.db import connections

from config.celery import app
from opinions.cores import usable_cores
from products.management.base import SiteCommand


class Command(SiteCommand):
    help = "Starts a worker alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency", type=int, default=min(usable_cores(), 4), help="processes"
        )

    def handle(self, *, concurrency: int, **_: Any) -> None:
        connections.close_all()
        app.conf.worker_concurrency = concurrency
        options = [
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
            f"--hostname=worker{os.getpid()}@%h",
        ]
        app.start(["--quiet", "worker", *options])
