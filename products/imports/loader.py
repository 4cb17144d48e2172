"""Stores an import's surveyed documents, a batch to each write."""

import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import compress

from products.catalog import shop_ids
from products.catalog.shelf import Shelf
from products.imports import rejects, review_ids, store
from products.imports.blocks import Block
from products.imports.entries import Columns, Entries, where
from products.imports.options import Options
from products.imports.survey import Survey
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import ColumnMapping, Import, Reject, Site
from products.models.imports import OUTCOMES

MOST_ROWS = 10_000
_MOST_CHARACTERS = 5_000_000
# A write keeps other writers waiting, and pages too while it commits.
_WRITE_SECONDS = 0.2


class Loader:
    def __init__(self, lease: Lease, source: Import, options: Options) -> None:
        self.lease, self.source, self.options, self.salt = lease, source, options, Site.get().salt
        self.sorter, self.shelf = store.Sorter(), Shelf(source)
        self.batch_rows = MOST_ROWS / 4
        if source.is_dry_run:
            source.forget_counts()
        self.counts = Counter(source.counts)

    def load(self, surveys: list[Survey]) -> None:
        if not self.source.read:
            self._begin(surveys)
        done = self.source.read
        for found in sorted(surveys, key=lambda found: not found.is_product_file):
            entries = Entries(found, self.options, self.salt)
            for blocks in self._batches(self._after(done, entries)):
                (self._store_products if found.is_product_file else self._store)(entries, blocks)
            done = max(0, done - found.rows)

    def _begin(self, surveys: list[Survey]) -> None:
        review_ids.check(surveys, self.options, self.salt)
        with self.lease.committing():
            Import.objects.filter(pk=self.source.pk).update(
                total=sum(found.rows for found in surveys),
                columns=list(
                    dict.fromkeys(pair for found in surveys for pair in found.read_as.items())
                ),
            )
            for found in surveys if self.options.columns and not self.source.is_dry_run else ():
                ColumnMapping.objects.update_or_create(
                    headers=found.key, defaults={"columns": found.answers}
                )

    def _after(self, done: int, entries: Entries) -> Iterator[Block]:
        """A resumed import goes through the rows that are done, to count repeats as it did before."""
        for block in entries.survey.blocks:
            if done > 0:
                earlier = block.part(0, done)
                is_product_file = entries.survey.is_product_file
                self.sorter.seen.add(
                    earlier["listing"] if is_product_file else entries(earlier)["identity"]
                )
            if done < len(block):
                yield block.part(done, len(block)) if done > 0 else block
            done -= len(block)

    def _batches(self, blocks: Iterable[Block]) -> Iterator[list[Block]]:
        batch, rows, size = [], 0, 0
        for block in blocks:
            batch.append(block)
            rows, size = rows + len(block), size + block.characters
            if rows >= self.batch_rows or size > _MOST_CHARACTERS:
                yield batch
                batch, rows, size = [], 0, 0
        if batch:
            yield batch

    @contextmanager
    def _writing(self, found: Survey, blocks: list[Block], refused: list[Reject]) -> Iterator[Site]:
        """Stores the counts and the rejects with the batch, and sizes the next batch by its time."""
        with self.lease.committing() as site, self.shelf.during(site):
            started = time.perf_counter()
            yield site
            rejects.save(refused, self.source, found.document.name)
            self.counts["rejected"] += len(refused)
            Import.objects.filter(pk=self.source.pk).update(
                standing=Import.Standing.SETTLED
                if self.source.is_dry_run
                else Import.Standing.ARRIVING,
                **{outcome: self.counts[outcome] for outcome in OUTCOMES},
            )
        pace = sum(map(len, blocks)) / (time.perf_counter() - started)
        self.batch_rows = min(MOST_ROWS, pace * _WRITE_SECONDS)

    def _store(self, entries: Entries, blocks: list[Block]) -> None:
        columns: Columns = defaultdict(list)
        refused = []
        for block in blocks:
            for name, column in entries(block).items():
                columns[name] += column
            refused += rejects.of(block, entries)
        with self._writing(entries.survey, blocks, refused) as site:
            erased = store.are_erased(columns)
            refused += map(rejects.erased, compress(columns["number"], erased))
            batch = self.sorter.sort(where(columns, [not flag for flag in erased]), self.shelf)
            self.counts.update(batch.counts)
            if not self.source.is_dry_run:
                queue.plan_analysis(self.lease.job_id, store.write(site, self.source, batch))

    def _store_products(self, entries: Entries, blocks: list[Block]) -> None:
        offers, refused = [], []
        for block in blocks:
            pairs = list(zip(block["listing"], block["product"], strict=True))
            others = shop_ids.others(list(filter(all, pairs)))
            own_id = partial(_own_id, others, shop_ids.stored_titles(set(others.values())))
            ids = block.read(own_id, pairs)
            rows = enumerate(zip(entries.subjects(block), ids, strict=True))
            offers += [
                subject.offers[0]._replace(shop_id=own)
                for at, (subject, own) in rows
                if at not in block.faults
            ]
            refused += rejects.of(block, entries)
        repeats = self.sorter.seen.add([offer.shop_id for offer in offers])
        firsts = [offer for offer, before in zip(offers, repeats, strict=True) if not before]
        with self._writing(entries.survey, blocks, refused):
            self.counts.update(self.shelf.stock(firsts), duplicate=len(offers) - len(firsts))


def _own_id(
    others: dict[tuple[str, str], str], stored: Container[str], pair: tuple[str, str]
) -> str:
    """Reviews that give only the id could never reach a second listing that a product file made."""
    if not all(pair):
        raise ValueError("A product needs an id and a title.")
    if pair in others and others[pair] not in stored:
        raise ValueError(f"The id {pair[0]} is already another product's.")
    return others.get(pair, pair[0])
