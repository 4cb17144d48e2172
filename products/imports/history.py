"""Takes an import back."""

from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from products.catalog import names
from products.counting import removal
from products.errors import InputError
from products.imports import loading, versions
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import (
    Category,
    Import,
    Job,
    Listing,
    Product,
    Site,
    Supply,
    Thread,
    Total,
    writing,
)

UPLOAD_LIFE = timedelta(days=1)
_TEXTS_A_WRITE = 300


def undo(source: Import) -> Job:
    with writing():
        if source.job:
            queue.cancel(source.job)
            source.job.chunks.all().delete()
        if source.is_dry_run or not Import.objects.filter(pk=source.pk, undone_at=None).update(
            undone_at=timezone.now()
        ):
            raise InputError("That import has stored nothing that could be undone.")
        source.rejects.all().delete()
        job = queue.create(
            f"Undo {source.name}",
            [(queue.Step.UNDO, {"import": source.pk}), (queue.Step.SETTLE, {})],
        )
    loading.discard_file(source)
    return job


def run(lease: Lease) -> None:
    """Texts that another import also supplied stay, with the values that the others gave."""
    supplies = Supply.objects.filter(source=lease.payload["import"])
    listings = set(supplies.values_list("text__listing", flat=True).distinct())
    listings |= set(supplies.values_list("text__thread__listings", flat=True).distinct())
    while ids := list(supplies.values_list("text", flat=True)[:_TEXTS_A_WRITE]):
        with lease.committing() as site:
            supplies.filter(text__in=ids).delete()
            shared = set(Supply.objects.filter(text__in=ids).values_list("text", flat=True))
            versions.refold(site, versions.stored(pk__in=shared))
            removal.delete(site, set(ids) - shared)
    with lease.committing(done=True) as site:
        _drop_empty(site, listings - {None})


def _drop_empty(site: Site, listings: set[int]) -> None:
    """A product with no text left would still claim its name's mentions."""
    # What a remaining supply says of a text's place must stay restorable.
    moves = Supply.objects.filter(
        differences__has_any_keys=["listing_id", "thread_id"]
    ).values_list("differences", flat=True)
    wanted = {
        name: {move.get(name) for move in moves if move} - {None}
        for name in ("listing_id", "thread_id")
    }
    Thread.objects.filter(texts=None).exclude(pk__in=wanted["thread_id"]).delete()
    empty = Listing.objects.filter(pk__in=listings - wanted["listing_id"], texts=None, threads=None)
    products = set(empty.values_list("product", flat=True))
    empty.delete()
    gone = set(Product.objects.filter(pk__in=products, listings=None).values_list("pk", flat=True))
    while gone:
        heirless = set(Product.objects.filter(merged_into__in=gone).values_list("pk", flat=True))
        Product.objects.filter(pk__in=gone).delete()
        Total.objects.filter(product__in=gone).delete()
        gone = heirless
    Category.objects.filter(products=None).delete()
    names.note_change(site)


def drop_stale_uploads() -> None:
    """Those of imports that were never started, or failed and were not resumed."""
    old = Import.objects.exclude(file="").filter(created_at__lt=timezone.now() - UPLOAD_LIFE)
    for source in old.exclude(job__state__in=Job.ACTIVE):
        loading.discard_file(source)
    if not Job.objects.filter(state__in=Job.ACTIVE).exists():
        _drop_strays()


def _drop_strays() -> None:
    """Files that no import owns: those of a fetch that failed, or of a site that was overwritten."""
    owned = set(Import.objects.exclude(file="").values_list("file", flat=True))
    with suppress(FileNotFoundError):
        for name in {f"uploads/{name}" for name in default_storage.listdir("uploads")[1]} - owned:
            if default_storage.get_modified_time(name) < timezone.now() - UPLOAD_LIFE:
                default_storage.delete(name)
