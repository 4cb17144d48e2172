"""The same file into the same table by django-import-export, which is installed apart."""

from pathlib import Path

import tablib
from import_export import fields, resources, widgets

from products.catalog.shelf import Offer, Shelf, digest
from products.models import Text, writing


class TextResource(resources.ModelResource):
    """It looks each row up by its identity and skips what is unchanged, in bulk mode."""

    body = fields.Field("body", "text")
    stars = fields.Field("stars", "rating", widgets.FloatWidget())
    listing_id = fields.Field("listing_id", "listing", widgets.IntegerWidget())

    class Meta:
        model = Text
        fields = ("identity", "body", "stars", "date", "verified", "listing_id")
        import_id_fields = ("identity",)
        skip_unchanged = use_bulk = True

    def before_import_row(self, row, shelf, **_):
        row["identity"] = digest("id", "", row["review id"])
        row["listing"] = shelf.place((Offer(title=row["product"]),)).listing


def load(path):
    rows = tablib.Dataset().load(Path(path).read_text("utf-8"), "csv")
    for name in ("identity", "listing"):
        rows.append_col([""] * len(rows), name)
    shelf = Shelf()
    with writing() as site, shelf.during(site):
        TextResource().import_data(rows, raise_errors=True, shelf=shelf)
    assert Text.objects.count() == len(rows)
