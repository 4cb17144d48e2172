"""Makes a stored report's files, and makes them again without texts that were erased."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from tempfile import TemporaryFile
from typing import IO

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet

from products.jobs import queue
from products.jobs.leases import Lease
from products.models import Chunk, Report
from products.reports import formats, snapshot
from products.reports.choices import Choices
from products.reports.snapshot import OpinionRow

_OPINIONS = "jsonl"


def file_name(report: Report, extension: str) -> str:
    return f"reports/{report.pk}/report.{extension}"


def visible_to(user: User) -> QuerySet[Report]:
    return (
        (Report.objects.all() if user.is_staff else user.reports.all())
        .select_related("job")
        .defer("snapshot")
        .order_by("-pk")
    )


@transaction.atomic
def start(choices: Choices, owner: User) -> Report:
    products, _ = choices.resolve()
    title = (
        " vs ".join(product.name for product in products) if choices.products else choices.category
    )[:200]
    job = queue.create(f"Report on {title}", [], owner)
    report = Report.objects.create(
        owner=owner,
        title=title,
        choices=asdict(choices),
        job=job,
    )
    queue.add(job.pk, queue.Step.REPORT, {"report": report.pk}, len(formats.FORMATS))
    return report


@contextmanager
def _stored(report: Report, extension: str) -> Iterator[IO[bytes]]:
    with TemporaryFile() as file:
        yield file
        default_storage.delete(file_name(report, extension))
        default_storage.save(file_name(report, extension), File(file))


def _opinions(report: Report) -> Iterator[OpinionRow]:
    with default_storage.open(file_name(report, _OPINIONS)) as file:
        yield from map(json.loads, file)


def _freeze(report: Report, frozen: snapshot.Snapshot, opinions: Iterable[OpinionRow]) -> None:
    with _stored(report, _OPINIONS) as file:
        file.writelines(json.dumps(row).encode() + b"\n" for row in opinions)
    Report.objects.filter(pk=report.pk).update(
        snapshot=snapshot.AS_JSON.dump_python(frozen, mode="json")
    )


def _marked(report: Report, markers: set[int | str]) -> set[int]:
    """A text that was undone and loaded again has another id than the report knows."""
    return {row[0] for row in _opinions(report) if not markers.isdisjoint((row[0], *row[9:]))}


def run(lease: Lease) -> None:
    report, markers = Report.objects.get(pk=lease.payload["report"]), lease.payload.get("erased")
    erased = _marked(report, set(markers)) if markers and report.snapshot else set()
    if markers and not erased:
        lease.finish()
        return
    if report.snapshot:
        frozen = snapshot.AS_JSON.validate_python(report.snapshot)
        frozen = replace(
            frozen, quotes=tuple(quote for quote in frozen.quotes if quote.text_id not in erased)
        )
    else:
        frozen, opinions = snapshot.take(Choices(**report.choices))
        _freeze(report, frozen, opinions)

    def kept() -> Iterator[OpinionRow]:
        return (row for row in _opinions(report) if row[0] not in erased)

    for extension in formats.FORMATS:
        with _stored(report, extension) as file:
            formats.write(extension, frozen, kept(), file)
        with lease.committing():
            _note_progress(lease)
    if erased:  # Last, so that a repeat of this step still finds what it must remove.
        _freeze(report, frozen, kept())
    lease.finish()


def _note_progress(lease: Lease) -> None:
    if Chunk.objects.filter(pk=lease.chunk.pk, size__gt=0).update(size=F("size") - 1):
        Chunk.objects.create(job_id=lease.job_id, step=queue.Step.REPORT, size=1, is_done=True)
