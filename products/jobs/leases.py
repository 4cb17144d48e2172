"""Claims a chunk for a time. If its holder dies, the lease runs out and another takes it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from threading import Event, Thread
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from products.jobs import queue
from products.models import Chunk, Job, Site, writing

LEASE = timedelta(seconds=15)
_CANDIDATES = 8


class LostLeaseError(Exception):
    """The job was canceled, or another process has taken the chunk."""


@dataclass(frozen=True)
class Lease:
    chunk: Chunk
    holder: str

    @property
    def payload(self) -> dict[str, Any]:
        return dict(self.chunk.payload)

    @property
    def job_id(self) -> int:
        return self.chunk.job_id

    def _held(self) -> QuerySet[Chunk]:
        return Chunk.objects.filter(pk=self.chunk.pk, holder=self.holder, is_done=False)

    @contextmanager
    def committing(self, *, done: bool = False) -> Iterator[Site]:
        """A write that happens only while the lease holds, and may finish the chunk with it."""
        with writing() as site:
            held = self._held().filter(job__state__in=Job.ACTIVE)
            if not held.update(attempts=1, free_at=timezone.now() + LEASE):
                raise LostLeaseError
            yield site
            if done:
                self._held().update(is_done=True, payload={})
                if not Chunk.objects.filter(job=self.job_id, is_done=False).exists():
                    queue.end(self.job_id, Job.State.DONE)

    def finish(self) -> None:
        with self.committing(done=True):
            pass

    def release(self, pause: timedelta = timedelta(), **changes: Any) -> None:
        self._held().update(holder="", free_at=timezone.now() + pause, **changes)

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        stop = Event()

        def renew() -> None:
            while not stop.wait(LEASE.total_seconds() / 4):
                with suppress(DatabaseError):
                    self._held().update(free_at=timezone.now() + LEASE)
                connection.close()

        Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            stop.set()


def claim() -> Lease | None:
    for chunk in queue.claimable()[:_CANDIDATES]:
        holder, now = uuid.uuid4().hex, timezone.now()
        with transaction.atomic():
            free = Chunk.objects.filter(
                pk=chunk.pk, is_done=False, holder=chunk.holder, free_at__lte=now
            )
            if free.update(holder=holder, free_at=now + LEASE, attempts=F("attempts") + 1):
                Job.objects.filter(pk=chunk.job_id, state=Job.State.QUEUED).update(
                    state=Job.State.RUNNING
                )
                return Lease(chunk, holder)
    return None
