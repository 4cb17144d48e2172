from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse

from products.models.catalog import Listing
from products.models.jobs import Job
from products.models.texts import Text

OUTCOMES = ("new", "updated", "unchanged", "duplicate", "rejected")


class Import(models.Model):
    """With no job yet, it is an upload that waits for the admin's answers."""

    class Standing(models.IntegerChoices):
        """Nothing is published while an import is leaving, or has stopped while arriving."""

        SETTLED = 0
        ARRIVING = 1
        LEAVING = 2

    name = models.TextField()
    file = models.FileField(
        upload_to="uploads", blank=True, help_text="Deleted once the import is done."
    )
    options = models.JSONField(default=dict)
    columns = models.JSONField(
        default=list, help_text="Each header with the field that it was read as, if any."
    )
    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="+")
    is_sample = models.BooleanField(default=False)
    is_dry_run = models.BooleanField(default=False)
    total = models.PositiveIntegerField(null=True, help_text="The rows in the file, once counted.")
    new = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    duplicate = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    standing = models.SmallIntegerField(choices=Standing, default=Standing.SETTLED)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def read(self) -> int:
        return sum(getattr(self, outcome) for outcome in OUTCOMES)

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in ("read", *OUTCOMES)}

    @property
    def unread_columns(self) -> list[str]:
        return [header for header, field in self.columns if not field]

    def forget_counts(self) -> None:
        for outcome in OUTCOMES:
            setattr(self, outcome, 0)
        self.save(update_fields=OUTCOMES)
        self.rejects.all().delete()

    def discard_file(self) -> None:
        """Uploads hold writers' names."""
        self.file.delete(save=False)
        Import.objects.filter(pk=self.pk).update(file="")


class Supply(models.Model):
    """An import supplied a text. `differences` are the values that it gave and the text no longer has."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="supplies")
    text = models.ForeignKey(
        Text, models.DO_NOTHING, related_name="supplies", db_index=False, db_constraint=False
    )
    differences = models.JSONField(null=True, encoder=DjangoJSONEncoder)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["text", "source"], name="one_supply"),)

    def __str__(self) -> str:
        return f"Import {self.source_id}, text {self.text_id}"


class Description(models.Model):
    """What an import said of a listing, kept so that an undo can take it back."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="descriptions")
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="descriptions")
    title = models.TextField(blank=True)
    brand = models.TextField(blank=True)
    category = models.TextField(blank=True)
    url = models.TextField(blank=True)
    price = models.TextField(blank=True)
    stands_alone = models.BooleanField()

    def __str__(self) -> str:
        return f"Import {self.source_id}, listing {self.listing_id}"


class Reject(models.Model):
    """`cells` are under Tarjih's own column names, with a hash in place of the writer."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="rejects")
    row = models.PositiveIntegerField()
    reason = models.TextField()
    cells = models.JSONField()

    def __str__(self) -> str:
        return f"Row {self.row}: {self.reason}"


class ColumnMapping(models.Model):
    """An admin's answers for files with exactly these headers."""

    headers = models.CharField(max_length=32, unique=True, help_text="Hashed.")
    columns = models.JSONField()

    def __str__(self) -> str:
        return self.headers


class Video(models.Model):
    """A YouTube video whose comments are fetched and kept fresh."""

    video_id = models.CharField(max_length=20, unique=True)
    products = models.JSONField()
    category = models.CharField(max_length=200, blank=True)
    held = models.ForeignKey(
        Import, models.SET_NULL, null=True, related_name="+", help_text="Its last whole fetch."
    )
    fetched_at = models.DateTimeField(null=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.video_id
