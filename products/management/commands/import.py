import json
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from opinions.cores import usable_cores
from products import tasks
from products.imports import loading, rejects, values
from products.imports.options import Options
from products.jobs import queue
from products.management.base import SiteCommand
from products.models import Import, Job
from products.summaries.exports import csv_lines

_SHOWN_REJECTS = 20
_BYTES_WORTH_HELPERS = 300_000


class Command(SiteCommand):
    help = "Imports and analyzes reviews and comments, and returns when the summaries are ready."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--product",
            action="append",
            default=[],
            metavar="NAME",
            help="for rows that name none; repeat it for a video on several",
        )
        parser.add_argument("--category", default="", metavar="NAME")
        parser.add_argument("--source", default="", metavar="NAME", help="the shop or site")
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="FIELD=COLUMN",
            help="remembered for files with the same headers",
        )
        parser.add_argument(
            "--date-order",
            choices=(values.DAY_FIRST, values.MONTH_FIRST, values.YEAR_FIRST),
            type=str.upper,
            default="",
        )
        parser.add_argument("--scale", type=float, metavar="N", help="the best possible rating")
        parser.add_argument(
            "--rejects", type=Path, metavar="FILE", help="write the rejected rows here as CSV"
        )
        parser.add_argument("--dry-run", action="store_true", help="count, and store nothing")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, files: list[Path], dry_run: bool, **given: Any) -> None:
        options, sources = (
            Options.of(
                *(
                    given[name]
                    for name in ("product", "category", "source", "map", "date_order", "scale")
                )
            ),
            [],
        )
        for path in files:
            if not path.is_file():
                raise CommandError(f"There is no file {path}.")
        for path in files:
            sources.append(self._load(path, options, dry_run))
        totals = Counter(dict.fromkeys(sources[0].counts, 0))
        for source in sources:
            totals.update(source.counts)
        if given["rejects"]:
            tables = [list(rejects.table(source)) for source in sources]
            given["rejects"].write_text(
                "".join(csv_lines([tables[0][0], *(row for t in tables for row in t[1:])])),
                "utf-8",
                newline="",
            )
        plain = ", ".join(f"{count:,} {name}" for name, count in totals.items()) + (
            ". Nothing was stored." if dry_run else "."
        )
        self.stdout.write(json.dumps(totals) if given["json"] else plain)

    def _load(self, path: Path, options: Options, dry_run: bool) -> Import:
        try:
            with path.open("rb") as file:
                source = loading.receive(file, path.name, options)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
        job = loading.start(source, dry_run)
        with tqdm(desc=path.name, unit=" texts", disable=None, leave=False) as bar:

            def show() -> None:
                done, known = queue.progress(job)
                bar.total = max(known, bar.total or 0)
                bar.update(max(0, done - bar.n))

            processes = (
                min(usable_cores(), 4)
                if path.stat().st_size > _BYTES_WORTH_HELPERS and not dry_run
                else 1
            )
            try:
                tasks.finish(job, show, processes)
            except KeyboardInterrupt:
                queue.cancel(job)
        source.refresh_from_db()
        if dry_run or source.total is None:
            source.discard_file()
        if job.state != Job.State.DONE:
            hint = (
                f" To go on with it: tarjih jobs --resume {job.pk}"
                if source.total is not None and not dry_run
                else ""
            )
            raise CommandError(f"{path}: {job.error or 'The import was canceled.'}{hint}")
        if dry_run:
            read_as = (f"{header!r} as {field or 'nothing'}" for header, field in source.columns)
            self.stderr.write(f"{path.name}: reads {', '.join(read_as)}.")
        self._tell_rejects(path, source)
        return source

    def _tell_rejects(self, path: Path, source: Import) -> None:
        for reject in source.rejects.order_by("pk")[:_SHOWN_REJECTS]:
            self.stderr.write(
                f"{path.name}, row {reject.row}: {''.join(c if c.isprintable() else ' ' for c in reject.reason)}"
            )
        if source.rejected > _SHOWN_REJECTS:
            self.stderr.write(
                f"...and {source.rejected - _SHOWN_REJECTS:,} more. --rejects FILE writes them all."
            )
