"""Everything that is counted, and the cache of its totals."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from products.models.catalog import Product
from products.models.texts import Text


class Counted(models.Model):
    """`opinions.summary.ballots.Kind` says what the other columns hold for each kind."""

    product = models.ForeignKey(
        Product, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    kind = models.SmallIntegerField()
    feature = models.CharField(max_length=60)
    value = models.SmallIntegerField()
    other = models.BigIntegerField(default=0, help_text="A second product's id.")

    class Meta:
        abstract = True


class VoteQuerySet(models.QuerySet["Vote"]):
    def published(self, generation: int) -> "VoteQuerySet":
        return self.filter(Q(died__isnull=True) | Q(died__gt=generation), born__lte=generation)


class Vote(Counted):
    text = models.ForeignKey(Text, models.DO_NOTHING, related_name="votes", db_constraint=False)
    date = models.DateField(null=True)
    month = models.IntegerField(
        help_text="As 202403, or 0 where the date is unknown or an estimate."
    )
    language = models.CharField(max_length=8)
    source = models.CharField(max_length=60)
    verified = models.BooleanField()
    excluded = models.BooleanField()
    weight = models.FloatField()
    clarity = models.SmallIntegerField(help_text="How good a quote it makes.")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    target_start = models.PositiveIntegerField(null=True)
    target_end = models.PositiveIntegerField(null=True)
    born = models.PositiveIntegerField(help_text="The first generation that counts it.")
    died = models.PositiveIntegerField(null=True, help_text="The first generation that does not.")

    objects = VoteQuerySet.as_manager()

    class Meta:
        indexes = (
            # Answers filtered counts without touching the table, and lists quotes in order.
            models.Index(
                fields=[
                    *("product", "kind", "feature", "value", "-clarity", "other", "date", "month"),
                    *("language", "source", "verified", "excluded", "weight", "born", "died"),
                ],
                name="vote_counting",
            ),
            models.Index(fields=["died"], name="vote_dead", condition=Q(died__isnull=False)),
        )

    def __str__(self) -> str:
        return f"{self.feature}: {self.value}"

    @property
    def target(self) -> tuple[int, int] | None:
        return None if self.target_start is None else (self.target_start, self.target_end or 0)


class Total(Counted):
    count = models.IntegerField(default=0, help_text="In the published generation.")
    change = models.IntegerField(default=0, help_text="What the next generation adds.")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["product", "kind", "feature", "value", "other"], name="one_total"
            ),
        )
        indexes = (models.Index(fields=["kind"], name="total_changed", condition=~Q(change=0)),)

    def __str__(self) -> str:
        return f"{self.feature}: {self.count}"


class Correction(Counted):
    """Staff's word on one vote. It holds whatever a method finds later."""

    text = models.ForeignKey(Text, models.CASCADE, related_name="corrections")
    is_removal = models.BooleanField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.feature}: {'removed' if self.is_removal else self.value}"
