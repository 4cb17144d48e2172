from django.db import models
from django.urls import reverse

NAME_LENGTH = 200


class Category(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.CharField(max_length=NAME_LENGTH, unique=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("category", args=[self.slug])


class Product(models.Model):
    """A merged product stays as a pointer, so that its links and its key keep working."""

    name = models.CharField(max_length=NAME_LENGTH)
    slug = models.CharField(max_length=NAME_LENGTH, unique=True)
    key = models.CharField(
        max_length=NAME_LENGTH, unique=True, help_text="Titles with this key are this product."
    )
    category = models.ForeignKey(Category, models.PROTECT, related_name="products")
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    is_sample = models.BooleanField(default=False)
    text_count = models.PositiveIntegerField(
        default=0, db_index=True, help_text="As last published."
    )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("product", args=[self.slug])

    @property
    def current(self) -> "Product":
        return self.merged_into.current if self.merged_into else self


class Listing(models.Model):
    """A shop's page for a product. `key` is the shop's id for it or, failing that, its title."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="listings")
    key = models.CharField(max_length=NAME_LENGTH, unique=True)
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    price = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return self.title or self.shop_id

    @property
    def shop_id(self) -> str:
        return self.key.removeprefix("id:") if self.key.startswith("id:") else ""


class Alias(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["product", "name"], name="one_alias"),)

    def __str__(self) -> str:
        return self.name


class OldSlug(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="old_slugs")
    slug = models.CharField(max_length=NAME_LENGTH, unique=True)

    def __str__(self) -> str:
        return self.slug


class FeatureSetting(models.Model):
    """What staff changed about one feature in one category."""

    category = models.ForeignKey(Category, models.CASCADE, related_name="feature_settings")
    feature = models.CharField(max_length=60)
    label = models.CharField(max_length=60, blank=True)
    merged_into = models.CharField(max_length=60, blank=True)
    is_hidden = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["category", "feature"], name="one_feature_setting"),
        )

    def __str__(self) -> str:
        return self.feature


class FeatureTerm(models.Model):
    """A word that names a feature discovered in a category's reviews."""

    category = models.ForeignKey(Category, models.CASCADE, related_name="feature_terms")
    term = models.CharField(max_length=60)
    feature = models.CharField(max_length=60)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["category", "term"], name="one_feature_term"),
        )

    def __str__(self) -> str:
        return self.term


class CatalogChange(models.Model):
    """`before` holds each touched row as [model, id, fields], with no fields for a row that is new."""

    description = models.TextField()
    before = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.description


class Distinction(models.Model):
    """Staff said that these two products are not the same, so they are not suggested again."""

    first = models.ForeignKey(Product, models.CASCADE, related_name="+")
    second = models.ForeignKey(Product, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.first} is not {self.second}"
