"""One file into one table, by Tarjih and by django-import-export, which is installed apart."""

import time
from pathlib import Path

import tablib
from import_export import fields, instance_loaders, resources, widgets

from products import tasks
from products.catalog.offers import Offer, Subject
from products.catalog.shelf import Shelf
from products.counting import identity
from products.imports import history, loading
from products.imports.options import Options
from products.jobs import queue
from products.models import Import, Job, Text, writing


def time_it(load, path):
    queue.wake(0)  # Connecting to the broker is start-up.
    started = time.perf_counter()
    load(Path(path))
    Path("seconds").write_text(str(time.perf_counter() - started))


def tarjih(path):
    with path.open("rb") as file:
        source = loading.receive(file, "crawl", Options())
    loading.start(source)
    tasks.run_one()
    source.refresh_from_db()
    assert source.read == source.total > 0


def undo(path):
    """Of the latest import that is left."""
    job = history.undo(Import.objects.filter(undone_at=None).latest("pk"))
    Job.objects.exclude(pk=job.pk).update(state=Job.State.DONE)
    tasks.run_one()
    assert not job.chunks.filter(step=queue.Step.UNDO, is_done=False).exists()


class TextResource(resources.ModelResource):
    """It looks each row up by its identity and skips what is unchanged, in bulk mode."""

    body = fields.Field("body", "text")
    stars = fields.Field("stars", "rating", widgets.FloatWidget())
    listing_id = fields.Field("listing_id", "listing", widgets.IntegerWidget())

    class Meta:
        model = Text
        fields = ("identity", "body", "stars", "date", "verified", "listing_id", "copy_key")
        import_id_fields = ("identity",)
        skip_unchanged = use_bulk = True


class CachedTextResource(TextResource):
    """It looks all identities up in one query."""

    class Meta:
        instance_loader_class = instance_loaders.CachedInstanceLoader


def peer(path, resource=TextResource):
    """Tarjih's own code gives it the listings, the identities and the keys of copies."""
    rows = tablib.Dataset().load(path.read_text("utf-8"), "csv")
    shelf = Shelf(Import.objects.create())
    subjects = {name: Subject((Offer(title=name),), "", False, "") for name in set(rows["product"])}
    with writing() as site, shelf.during(site):
        places = shelf.places([subjects[name] for name in rows["product"]])
        rows.append_col([place.listing for place in places], "listing")
        rows.append_col([identity.by_id(own, "") for own in rows["review id"]], "identity")
        keys = [identity.copy_key(identity.words_of(text), None) for text in rows["text"]]
        rows.append_col(keys, "copy_key")
        resource().import_data(rows, raise_errors=True)
    assert Text.objects.count() == len(rows)


def cached_peer(path):
    peer(path, CachedTextResource)
