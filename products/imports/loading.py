"""Starts an import, and runs the step that reads its file."""

import re
import uuid
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from products.analysis import chunks
from products.catalog.shelf import Shelf
from products.errors import InputError
from products.imports import files, rejects, store, versions
from products.imports.crawl import Crawl, Row
from products.imports.entries import Entries, Entry, normalized
from products.imports.options import Options, QuestionError
from products.imports.survey import Survey, survey
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import ColumnMapping, Import, Job, Reject, Site
from products.models.imports import OUTCOMES

BATCH_ROWS = 1000
_BATCH_CHARACTERS = 2_000_000


def receive(file: IO[bytes], name: str, options: Options, is_sample: bool = False) -> Import:
    """Keeps a copy where any worker can read it, until it has been read."""
    files.check_size(file.seek(0, 2))
    source = Import(name=name[:200], options=options.as_json(), is_sample=is_sample)
    try:
        source.file.save(uuid.uuid4().hex, File(file))
    except OSError as error:
        raise InputError(f"The file cannot be stored: {error.strerror}.") from error
    return source


@transaction.atomic
def start(source: Import, dry_run: bool = False, owner: User | None = None) -> Job:
    steps = [(queue.Step.READ, {"import": source.pk})] + (
        [] if dry_run else [(queue.Step.SETTLE, {})]
    )
    source.job = queue.create(f"{'Try' if dry_run else 'Import'} {source.name}", steps, owner)
    source.is_dry_run, source.total = dry_run, None
    for outcome in OUTCOMES:
        setattr(source, outcome, 0)
    source.save()
    source.rejects.all().delete()
    return source.job


def run(lease: Lease) -> None:
    source = Import.objects.get(pk=lease.payload["import"])
    if not source.file or not source.file.storage.exists(source.file.name):
        raise InputError(
            "The uploaded file is no longer kept. Load it again: nothing will count twice."
        )
    try:
        with source.file.open("rb") as file:
            _Loader(lease, source, Crawl(file.file)).load()
    except QuestionError:
        Job.objects.filter(pk=lease.job_id).update(result={"is_question": True})
        raise
    except InputError:
        discard_file(source)
        raise
    lease.finish()
    if not source.is_dry_run:
        discard_file(source)


def discard_file(source: Import) -> None:
    """Uploads hold writers' names."""
    source.file.delete(save=False)
    Import.objects.filter(pk=source.pk).update(file="")


class _Loader:
    def __init__(self, lease: Lease, source: Import, crawl: Crawl) -> None:
        self.lease, self.source, self.crawl = lease, source, crawl
        self.options, self.salt = Options(**source.options), Site.get().salt
        self.sorter, self.shelf = store.Sorter(), Shelf(source.is_sample, source.is_dry_run)

    def load(self) -> None:
        surveys = [survey(self.crawl, document, self.options) for document in self.crawl.documents]
        surveys.sort(key=lambda found: not found.is_product_file)
        if self.source.total is None:
            self._begin(surveys)
        # A resumed import reads its file from the start, to count occurrences as it did before.
        done = 0 if self.source.is_dry_run else self.source.read
        counts = Counter(
            dict.fromkeys(OUTCOMES, 0) if self.source.is_dry_run else self.source.counts
        )
        for found in surveys:
            entries = Entries(found, self.options, self.salt)
            rows = self.crawl.rows(found.document, found.columns)
            for entry in self._parsed(entries, islice(rows, done)):
                if isinstance(entry, Entry):
                    self.sorter.is_repeat(entry)
            done = max(0, done - found.rows)
            for batch in _batches(rows):
                self._store(found, entries, batch, counts)

    def _begin(self, surveys: list[Survey]) -> None:
        for found in surveys:
            self._check_ids(found)
        with self.lease.committing():
            Import.objects.filter(pk=self.source.pk).update(
                total=sum(found.rows for found in surveys)
            )
            for found in surveys if self.options.columns and not self.source.is_dry_run else ():
                ColumnMapping.objects.update_or_create(
                    headers=found.key, defaults={"columns": found.answers}
                )

    def _check_ids(self, found: Survey) -> None:
        """Row numbers under "id" would make this week's reviews overwrite last week's."""
        rows = [
            row
            for row in islice(self.crawl.rows(found.document, found.columns), 200)
            if re.fullmatch(r"\D*\d+", row.cells.get("id", ""))
        ]
        if "id" in found.answers or found.is_product_file:
            return
        entries = {
            e.identity: e
            for e in self._parsed(Entries(found, self.options, self.salt), iter(rows))
            if isinstance(e, Entry)
        }
        stored = versions.stored(identity__in=list(entries))
        unlike = sum(
            not _overlap(text["body"], entries[text["identity"]].values["body"]) for text in stored
        )
        if unlike >= max(3, 0.7 * len(stored)):
            raise QuestionError(
                "The ids in this file are those of stored reviews with quite other texts. If they are row numbers, "
                "answer with --map id= (nothing after the sign). If the reviews were rewritten, answer with --map id=COLUMN."
            )

    @staticmethod
    def _parsed(entries: Entries, rows: Iterator[Row]) -> Iterator[Entry | Reject]:
        for row in rows:
            try:
                yield entries(row)
            except ValueError as error:
                yield rejects.of(row, str(error), entries)

    def _store(
        self, found: Survey, entries: Entries, rows: list[Row], counts: Counter[str]
    ) -> None:
        source = self.source
        parsed = [] if found.is_product_file else list(self._parsed(entries, iter(rows)))
        with self.lease.committing() as site, self.shelf.during(site):
            refused = (
                self._products(rows, entries, counts)
                if found.is_product_file
                else self._texts(site, rows, parsed, counts)
            )
            for reject in refused:
                reject.source = source
                reject.reason = (
                    f"{found.document.name}: {reject.reason}"
                    if found.document.name
                    else reject.reason
                )
            Reject.objects.bulk_create(refused)
            counts["rejected"] += len(refused)
            Import.objects.filter(pk=source.pk).update(
                **{outcome: counts[outcome] for outcome in OUTCOMES}
            )

    def _texts(
        self, site: Site, rows: list[Row], parsed: list[Entry | Reject], counts: Counter[str]
    ) -> list[Reject]:
        erased = store.erased([entry for entry in parsed if isinstance(entry, Entry)])
        kept, refused = [], []
        for row, entry in zip(rows, parsed, strict=True):
            if isinstance(entry, Entry) and erased.isdisjoint(entry.markers):
                kept.append(entry)
            else:
                refused.append(entry if isinstance(entry, Reject) else rejects.erased(row))
        batch = self.sorter.sort(kept, self.shelf)
        counts.update(batch.counts)
        if not self.source.is_dry_run:
            chunks.plan(self.lease.job_id, store.write(site, self.source, batch))
        return rejects.without_erased_writers(refused)

    def _products(self, rows: list[Row], entries: Entries, counts: Counter[str]) -> list[Reject]:
        refused = []
        for row in rows:
            try:
                if row.fault or not row.cells.keys() >= {"listing", "product"}:
                    raise ValueError(row.fault or "A product needs an id and a title.")
                counts[self.shelf.stock(entries.offers(row)[0])] += 1
            except ValueError as error:
                refused.append(rejects.of(row, str(error), entries))
        return refused


def _overlap(first: str, second: str) -> bool:
    old, new = set(normalized(first)), set(normalized(second))
    return len(old & new) > 0.4 * min(len(old), len(new))


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row.cells.get("text", ""))
        if len(batch) == BATCH_ROWS or size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
