"""Creates, cancels and resumes jobs. The database holds their state; a message only wakes a worker."""

import logging
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from celery import current_app
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone
from kombu.exceptions import OperationalError

from products.models import Chunk, Job, bulk, writing

log = logging.getLogger(__name__)
WAKE_TASK = "tarjih.work"
CHUNK_TEXTS = 250


class Step(IntEnum):
    """Lower steps go first, so a long import never holds up a report."""

    REPORT = 0
    FETCH = 1
    READ = 2
    UNDO = 3  # Waits until no job is reading, so that it keeps what that job supplies too.
    ANALYZE = 4
    SETTLE = 5  # Waits until no job is changing or analyzing texts.
    EVALUATE = 6


def create(
    title: str, steps: Iterable[tuple[Step, dict[str, Any]]], owner: User | None = None
) -> Job:
    with transaction.atomic():
        job = Job.objects.create(title=title, owner=owner)
        for step, payload in steps:
            add(job.pk, step, payload)
        transaction.on_commit(lambda: wake(job.pk))
    return job


def refresh(title: str) -> Job:
    """A job that brings the published counts up to date with the texts and the catalog."""
    return create(title, [(Step.SETTLE, {})])


def import_steps(source: int, is_dry_run: bool = False) -> list[tuple[Step, dict[str, Any]]]:
    return [(Step.READ, {"import": source}), *([] if is_dry_run else [(Step.SETTLE, {})])]


def plan_analysis(job_id: int, text_ids: Iterable[int]) -> None:
    Chunk.objects.bulk_create(
        Chunk(job_id=job_id, step=Step.ANALYZE, payload={"texts": ids}, size=len(ids))
        for ids in bulk.batched(text_ids, CHUNK_TEXTS)
    )


def add(job_id: int, step: Step, payload: dict[str, Any], size: int = 0) -> None:
    Chunk.objects.create(job_id=job_id, step=step, payload=payload, size=size)


def wake(job_id: int) -> None:
    try:
        with current_app.connection_for_write(transport_options={"max_retries": 0}) as broker:
            current_app.send_task(WAKE_TASK, [job_id], connection=broker)
    except (OperationalError, OSError) as error:
        log.warning(
            "Job %s is stored, and waits for a worker to notice it. The broker said: %s",
            job_id,
            error,
        )


def _unfinished() -> QuerySet[Chunk]:
    return Chunk.objects.filter(is_done=False, job__state__in=Job.ACTIVE)


def changing_texts() -> QuerySet[Chunk]:
    return _unfinished().filter(step__in=(Step.UNDO, Step.READ, Step.ANALYZE))


def claimable() -> QuerySet[Chunk]:
    may_settle = ~Q(step=Step.SETTLE) | ~Exists(changing_texts())
    may_undo = ~Q(step=Step.UNDO) | ~Exists(_unfinished().filter(step=Step.READ))
    # Two jobs never write one report's files at once.
    earlier = _unfinished().filter(
        step=Step.REPORT, payload__report=OuterRef("payload__report"), pk__lt=OuterRef("pk")
    )
    may_report = ~Q(step=Step.REPORT) | ~Exists(earlier)
    return (
        _unfinished()
        .filter(may_settle, may_undo, may_report, free_at__lte=timezone.now())
        .order_by("step", "pk")
    )


def end(job_id: int, state: Job.State, error: str = "") -> None:
    ended = Job.objects.filter(pk=job_id, state__in=Job.ACTIVE).update(
        state=state, error=error, finished_at=timezone.now()
    )
    if ended:
        log.info("Job %s %s.", job_id, state)  # Its error may quote a file, and stays on its page.
    if ended and state == Job.State.DONE:
        Chunk.objects.filter(job=job_id).delete()


def cancel(job: Job) -> None:
    end(job.pk, Job.State.CANCELED)


@writing()
def resume(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=(Job.State.FAILED, Job.State.CANCELED))
    if job.chunks.filter(is_done=False).exists() and stopped.update(
        state=Job.State.QUEUED, error="", finished_at=None
    ):
        job.chunks.filter(is_done=False).update(attempts=0, holder="", free_at=timezone.now())
        transaction.on_commit(lambda: wake(job.pk))


def progress(job: Job) -> tuple[int, int]:
    """The texts or files done so far, and all that the job knows of."""
    sizes = job.chunks.aggregate(
        done=Sum("size", filter=Q(is_done=True), default=0), all=Sum("size", default=0)
    )
    return sizes["done"], sizes["all"]
