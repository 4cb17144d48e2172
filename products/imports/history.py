"""Takes an import back."""

from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef
from django.utils import timezone

from products.catalog import forgetting
from products.counting import removal
from products.errors import InputError
from products.imports import erasure, versions
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import Description, Import, Job, Site, Supply, writing

UPLOAD_LIFE = timedelta(days=1)
_TEXTS_A_WRITE = 300


def undo(source: Import, from_reports: bool = False) -> Job:
    with writing():
        if source.job:
            queue.cancel(source.job)
            source.job.chunks.all().delete()
        if source.is_dry_run or not Import.objects.filter(pk=source.pk, undone_at=None).update(
            undone_at=timezone.now(), standing=Import.Standing.LEAVING
        ):
            raise InputError("That import has stored nothing that could be undone.")
        source.rejects.all().delete()
        job = queue.create(
            f"Undo {source.name}",
            [
                (queue.Step.UNDO, {"import": source.pk, "from_reports": from_reports}),
                (queue.Step.SETTLE, {}),
            ],
        )
    source.discard_file()
    return job


def run(lease: Lease) -> None:
    source = lease.payload["import"]
    if lease.payload.get("from_reports"):
        others = Supply.objects.filter(text=OuterRef("text")).exclude(source=source)
        own = Supply.objects.filter(~Exists(others), source=source)
        with lease.committing():
            for step, payload in erasure.scrubs(list(own.values_list("text__identity", flat=True))):
                queue.add(lease.job_id, step, payload)
    take_back(lease, source)
    lease.finish()


def take_back(lease: Lease, source: int) -> None:
    """If the import is leaving. Several may work at this at once, and each stops when it has left."""
    leaving = Import.objects.filter(pk=source, standing=Import.Standing.LEAVING)
    if not leaving.exists():
        return
    supplies = Supply.objects.filter(source=source)
    listings = set(supplies.values_list("text__listing", flat=True).distinct())
    listings |= set(supplies.values_list("text__thread__listings", flat=True).distinct())
    listings |= set(Description.objects.filter(source=source).values_list("listing", flat=True))
    while leaving.exists():
        with lease.committing() as site:
            if leaving.exists() and not (
                _take_texts(site, source) or forgetting.forget(site, source)
            ):
                forgetting.drop_unused(site, listings - {None}, _former_places())
                leaving.update(standing=Import.Standing.SETTLED)


def _take_texts(site: Site, source: int) -> bool:
    """Texts that another import also supplied stay, with the values that the others gave."""
    supplies = Supply.objects.filter(source=source)
    taken = dict(supplies.values_list("pk", "text")[:_TEXTS_A_WRITE])
    Supply.objects.filter(pk__among=taken).delete()
    shared = set(Supply.objects.filter(text__among=taken.values()).values_list("text", flat=True))
    versions.refold(site, versions.stored(pk__among=shared))
    removal.delete(site, set(taken.values()) - shared)
    return bool(taken)


def _former_places() -> dict[str, set[int]]:
    """Where another undo could move a text back to."""
    fields = ("listing_id", "thread_id")
    moves = Supply.objects.filter(differences__has_any_keys=fields).values_list(
        "differences", flat=True
    )
    return {name: {move[name] for move in moves if move and move.get(name)} for name in fields}


def drop_stale_uploads() -> None:
    """Those of imports that were never started, or failed and were not resumed."""
    old = Import.objects.exclude(file="").filter(created_at__lt=timezone.now() - UPLOAD_LIFE)
    for source in old.exclude(job__state__in=Job.ACTIVE):
        source.discard_file()
    if not Job.objects.filter(state__in=Job.ACTIVE).exists():
        _drop_strays()


def _drop_strays() -> None:
    """Files that no import owns: those of a fetch that failed, or of a site that was overwritten."""
    owned = set(Import.objects.exclude(file="").values_list("file", flat=True))
    with suppress(FileNotFoundError):
        for name in {f"uploads/{name}" for name in default_storage.listdir("uploads")[1]} - owned:
            if default_storage.get_modified_time(name) < timezone.now() - UPLOAD_LIFE:
                default_storage.delete(name)
