from collections.abc import Collection

from django.db import models
from django.db.models import Q

from products.models.catalog import Listing


def whole(title: str | None, body: str) -> str:
    """What is analyzed, and what spans are offsets into."""
    return f"{title}\n{body}" if title else body


class Stage(models.IntegerChoices):
    TO_ANALYZE = 0
    TO_COUNT = 1
    DONE = 2


class Thread(models.Model):
    """A video's comments, and the listings that the video concerns."""

    key = models.CharField(max_length=32, unique=True)
    video_id = models.CharField(max_length=200, blank=True)
    listings = models.ManyToManyField(Listing, related_name="threads")

    def __str__(self) -> str:
        return self.video_id or self.key


class TextQuerySet(models.QuerySet["Text"]):
    def of_listings(self, listings: "Collection[int] | models.QuerySet[Listing]") -> "TextQuerySet":
        threads = Thread.listings.through.objects.filter(listing__in=listings).values("thread")
        return self.filter(Q(listing__in=listings) | Q(thread__in=threads))

    def of_products(self, products: Collection[int]) -> "TextQuerySet":
        return self.of_listings(Listing.objects.filter(product__in=products))

    def waiting(self) -> "TextQuerySet":
        return self.filter(stage__lt=Stage.DONE)

    def count_again_with_copies(self) -> None:
        """For texts that change product: they may be copies there, or have been the originals here."""
        self.count_again()
        Text.objects.filter(copy_key__in=self.values("copy_key")).count_again()

    def count_again(self) -> int:
        return self.filter(stage=Stage.DONE).update(stage=Stage.TO_COUNT)


class Text(models.Model):
    """A review or a comment. A review has a listing; a comment has a listing or a thread."""

    identity = models.CharField(max_length=32, unique=True)
    # What imports supply:
    is_comment = models.BooleanField(default=False)
    listing = models.ForeignKey(
        Listing, models.PROTECT, null=True, related_name="texts", db_index=False
    )
    thread = models.ForeignKey(
        Thread, models.PROTECT, null=True, related_name="texts", db_index=False
    )
    parent = models.CharField(
        max_length=32, null=True, help_text="The identity of the text replied to."
    )
    title = models.TextField(null=True)
    body = models.TextField()
    stars = models.FloatField(null=True, help_text="From 1 to 5.")
    date = models.DateField(null=True)
    date_is_estimate = models.BooleanField(null=True)
    writer = models.CharField(max_length=32, null=True, help_text="A salted hash.")
    verified = models.BooleanField(null=True)
    helpful = models.PositiveIntegerField(null=True)
    source = models.CharField(max_length=60, null=True)
    url = models.TextField(null=True)
    copy_key = models.BigIntegerField(null=True, help_text="The same for copies of a text.")
    # What analysis finds:
    stage = models.SmallIntegerField(choices=Stage, default=Stage.TO_ANALYZE)
    language = models.CharField(max_length=8, blank=True)
    polarity = models.CharField(max_length=8, null=True)
    score = models.FloatField(null=True)
    grade = models.SmallIntegerField(null=True)
    is_spam = models.BooleanField(default=False)
    method = models.CharField(
        max_length=60, blank=True, help_text="As in neural/1. Empty if it failed."
    )

    objects = TextQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["listing", "stage"], name="text_listing"),
            models.Index(
                fields=["thread", "stage"], name="text_thread", condition=Q(thread__isnull=False)
            ),
            # Partial, or SQLite would take "stage is done" for a narrow condition and read every text.
            models.Index(
                fields=["stage"], name="text_waiting", condition=Q(stage__lt=Stage.DONE.value)
            ),
            models.Index(
                fields=["copy_key"], name="text_copy", condition=Q(copy_key__isnull=False)
            ),
            models.Index(fields=["parent"], name="text_parent", condition=Q(parent__isnull=False)),
        )
        constraints = (
            models.CheckConstraint(
                condition=Q(listing__isnull=False) | Q(thread__isnull=False, is_comment=True),
                name="text_has_a_subject",
            ),
        )

    def __str__(self) -> str:
        return self.body[:60]

    @property
    def whole(self) -> str:
        return whole(self.title, self.body)


class Erasure(models.Model):
    """A hashed marker that keeps an erased text, or a writer's texts, out of later imports."""

    marker = models.CharField(max_length=32, unique=True)

    def __str__(self) -> str:
        return self.marker
