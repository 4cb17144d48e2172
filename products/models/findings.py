"""What a method found in a text. Nothing here depends on the catalog but `Mention.product`."""

from django.db import models

from products.models.texts import Text


class Finding(models.Model):
    # Rows are written and deleted in bulk, by code that keeps them consistent.
    text = models.ForeignKey(
        Text, models.DO_NOTHING, related_name="%(class)ss", db_constraint=False
    )
    method = models.CharField(max_length=60, help_text="With its version, as in neural/1.")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    class Meta:
        abstract = True


class Mention(Finding):
    words = models.TextField()
    is_rival = models.BooleanField()
    product_id = models.BigIntegerField(
        null=True, help_text="As tied when the text was last counted."
    )

    def __str__(self) -> str:
        return self.words


class Opinion(Finding):
    feature = models.CharField(max_length=60, null=True)
    polarity = models.CharField(max_length=8)
    intensity = models.FloatField()
    confidence = models.FloatField()
    target_start = models.PositiveIntegerField(null=True)
    target_end = models.PositiveIntegerField(null=True)
    about = models.PositiveIntegerField(null=True, help_text="Where its product's mention starts.")

    def __str__(self) -> str:
        return f"{self.feature}: {self.polarity}"


class Comparison(Finding):
    kind = models.CharField(max_length=12)
    feature = models.CharField(max_length=60, null=True)
    preferred = models.CharField(max_length=8, null=True)
    confidence = models.FloatField()
    subject = models.PositiveIntegerField(null=True, help_text="Where its mention starts.")
    object = models.PositiveIntegerField(null=True, help_text="Where its mention starts.")

    def __str__(self) -> str:
        return f"{self.kind} on {self.feature}"
