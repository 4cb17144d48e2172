"""Works through chunks: in a Celery worker, or in a command that does not wait for one."""

import logging
import multiprocessing
import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from multiprocessing.synchronize import Event
from pkgutil import resolve_name
from threading import Thread
from typing import Any

from celery import current_app, shared_task, signals
from celery.worker import state as worker_state
from django.db import Error, connection, connections
from django.utils import timezone

from products.analysis import choice
from products.imports import history, youtube
from products.jobs import leases, queue, runner
from products.jobs.queue import Step
from products.models import Job, Site, Worker

log = logging.getLogger(__name__)
STEPS = {
    Step.REPORT: "products.reports.jobs:run",
    Step.FETCH: "products.imports.youtube:run",
    Step.UNDO: "products.imports.history:run",
    Step.READ: "products.imports.loading:run",
    Step.ANALYZE: "products.analysis.chunks:run",
    Step.SETTLE: "products.analysis.settling:run",
    Step.EVALUATE: "products.analysis.scoring:run",
}
_SWEEP_SECONDS = 1
_SWEEPS_A_BEAT, _SWEEPS_A_CHORE = 15, 3600
_TASK_SECONDS = 3


def run_one() -> bool:
    """Whether there was a chunk to run."""
    lease = leases.claim()
    if lease:
        runner.run(lease, resolve_name(STEPS[Step(lease.chunk.step)]))
    return lease is not None


@shared_task(name=queue.WAKE_TASK)
def work(job_id: int) -> None:
    """Runs the most urgent chunks, whichever job they are of. It soon returns, so a worker can stop."""
    deadline = time.monotonic() + _TASK_SECONDS
    try:
        while run_one():
            if time.monotonic() > deadline:
                queue.wake(job_id)
                return
    except Error as error:
        log.warning("The database failed, and work goes on when it is back: %s", error)
        connection.close()


@signals.worker_ready.connect
def start_sweeping(**_: Any) -> None:
    Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    """Wakes this worker for work whose message was lost, or whose lease has run out."""
    name, sweeps = f"{socket.gethostname()}:{os.getpid()}", 0
    while not worker_state.should_stop:
        try:
            if sweeps % _SWEEPS_A_BEAT == 0:
                Worker.objects.update_or_create(name=name, defaults={"seen_at": timezone.now()})
            if sweeps % _SWEEPS_A_CHORE == 0:
                _chores()
            is_idle = len(worker_state.reserved_requests) < current_app.conf.worker_concurrency
            if is_idle and (chunk := queue.claimable().first()):
                queue.wake(chunk.job_id)
        except Error as error:
            log.warning("The database failed: %s", error)
        except Exception:  # Lost work is found by this loop alone, so it must outlive any fault.
            log.exception("A chore failed.")
        connection.close()
        sweeps += 1
        time.sleep(_SWEEP_SECONDS)


def _chores() -> None:
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(hours=1)).delete()
    history.drop_stale_uploads()
    youtube.refresh_stale()
    if not Job.objects.filter(state__in=Job.ACTIVE).exists():
        choice.catch_up(Site.get())


def _help(stop: Event, parent: int) -> None:
    with suppress(KeyboardInterrupt, Error):
        while not stop.is_set() and os.getppid() == parent:
            _try_one()


def finish(job: Job, on_progress: Callable[[], None] = lambda: None, processes: int = 1) -> None:
    """Claims chunks, beside any workers, until the job has ended."""
    context = multiprocessing.get_context("fork")
    stop = context.Event()
    helpers = [
        context.Process(target=_help, args=(stop, os.getpid()), daemon=True)
        for _ in range(processes - 1)
    ]
    if helpers:
        connections.close_all()
    for helper in helpers:
        helper.start()
    try:
        while Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).exists():
            _try_one()
            on_progress()
    finally:
        stop.set()
        for helper in helpers:
            helper.join(2)
            helper.terminate()
    job.refresh_from_db()


def _try_one() -> None:
    if not run_one():
        time.sleep(0.05)
