from argparse import ArgumentParser
from typing import Any

from products import tasks
from products.errors import InputError
from products.imports import history
from products.jobs import queue
from products.management.base import SiteCommand
from products.models import Import, Job


class Command(SiteCommand):
    help = "Lists the latest jobs, or resumes, cancels or undoes one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        action = parser.add_mutually_exclusive_group()
        action.add_argument(
            "--resume", type=int, metavar="JOB", help="go on with it, and wait for its end"
        )
        action.add_argument("--cancel", type=int, metavar="JOB")
        action.add_argument(
            "--undo", type=int, metavar="JOB", help="take back the import that this job made"
        )

    def handle(self, *, resume: int | None, cancel: int | None, undo: int | None, **_: Any) -> None:
        jobs = list(Job.objects.order_by("-pk")[:30])
        if pk := resume or cancel or undo:
            if not (job := Job.objects.filter(pk=pk).first()):
                raise InputError(f"There is no job {pk}.")
            job = _undo(job) if undo else job
            (queue.cancel if cancel else queue.resume)(job)
            tasks.finish(job)
            if job.state == Job.State.FAILED and not cancel:
                raise InputError(job.error)
            jobs = [job]
        for job in jobs:
            self.stdout.write(
                f"{job.pk:>5}  {job.created_at:%Y-%m-%d %H:%M}  {job.state:<8}  {job.title!r}  {job.error}".rstrip()
            )


def _undo(job: Job) -> Job:
    if not (source := Import.objects.filter(job=job).first()):
        raise InputError(f"Job {job.pk} is not an import.")
    return history.undo(source)
