"""Staff's changes to the catalog. Each is remembered, and can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import IntegrityError, models
from django.db.models import ProtectedError
from django.utils import timezone

from opinions.features import OVERALL
from products.catalog import forgetting, grouping, keeping, names
from products.errors import InputError
from products.jobs import queue
from products.models import (
    Alias,
    CatalogChange,
    Category,
    FeatureSetting,
    Listing,
    OldSlug,
    Product,
    Text,
    writing,
)  # fmt: skip
from products.models.catalog import NAME_LENGTH


class _Journal:
    """Writes rows, and keeps what it overwrote."""

    def __init__(self) -> None:
        self.before: list[tuple[str, int, dict[str, Any] | None]] = []

    def change(self, row: models.Model, **values: Any) -> None:
        self.before.append((row._meta.label, row.pk, {name: getattr(row, name) for name in values}))
        _write(row, values)

    def created(self, row: models.Model) -> None:
        self.before.append((row._meta.label, row.pk, None))


def _write(row: models.Model, values: dict[str, Any]) -> None:
    type(row)._default_manager.filter(pk=row.pk).update(**values)
    if isinstance(row, Listing):
        Text.objects.of_listings([row.pk]).count_again_with_copies()
    elif isinstance(row, Product) and "category_id" in values:
        Text.objects.of_products([row.pk]).count_again()
    elif isinstance(row, FeatureSetting) and "merged_into" in values:
        Text.objects.of_listings(
            Listing.objects.filter(product__category=row.category_id)
        ).count_again()


@contextmanager
def _recorded(description: str) -> Iterator[_Journal]:
    journal = _Journal()
    with writing() as site:
        yield journal
        CatalogChange.objects.create(description=description, before=journal.before)
        names.note_change(site)
        queue.refresh(description)


def _valid(name: str) -> str:
    name = " ".join(name.replace("\x00", "").split())
    if not 0 < len(name) <= NAME_LENGTH:
        raise InputError(f"A name needs from 1 to {NAME_LENGTH} characters.")
    return name


def merge(product: Product, into: Product) -> None:
    with _recorded(f"Merge {product} into {into}") as journal:
        product, into = (Product.objects.get(pk=p.pk).current for p in (product, into))
        if product == into:
            raise InputError("A product cannot be merged into itself.")
        for listing in product.listings.all():
            journal.change(listing, product_id=into.pk)
        journal.change(product, merged_into_id=into.pk)


def split(listing: Listing, name: str) -> Product:
    """Moves a listing to the product of that name, which is made if there is none."""
    name = _valid(name)
    with _recorded(f"Split {listing} from {listing.product} as {name}") as journal:
        product = Product.objects.filter(name__iexact=name, merged_into=None).first()
        if product == listing.product:
            raise InputError("Give the split listing a name of its own.")
        if not product:
            [slug] = names.free_slugs([name])
            product = Product.objects.create(
                name=name, slug=slug, key=f"split:{slug}", category=listing.product.category
            )
            journal.created(product)
        journal.change(listing, product_id=product.pk)
    return product


def rename(product: Product, name: str) -> None:
    name = _valid(name)
    with _recorded(f"Rename {product} to {name}") as journal:
        [slug] = names.free_slugs([name], product.pk)
        for kept in (product.slug, slug):  # Links to either must outlive an undo.
            OldSlug.objects.get_or_create(slug=kept, defaults={"product": product})
        journal.change(product, name=name, slug=slug)


def add_alias(product: Product, name: str) -> None:
    name = _valid(name)
    with _recorded(f"Add the alias {name} to {product}") as journal:
        if owner := names.exactly(name):
            raise InputError(f"“{name}” already means {owner}.")
        journal.created(Alias.objects.create(product=product, name=name))


def move(product: Product, category: str) -> None:
    with _recorded(f"Move {product} to {_valid(category)}") as journal:
        journal.change(product, category_id=grouping.category_named(category).pk)


def edit_feature(
    category: Category, feature: str, label: str, merged_into: str, is_hidden: bool
) -> None:
    if merged_into in {feature, OVERALL} or (feature == OVERALL and (merged_into or is_hidden)):
        raise InputError(
            "A feature cannot be merged into itself, and the overall one cannot be merged or hidden."
        )
    with _recorded(f"Edit the feature {feature} of {category}") as journal:
        settings = category.feature_settings
        if settings.filter(feature=merged_into).exclude(merged_into="").exists():
            raise InputError(f"{merged_into} is itself merged into another feature.")
        setting = settings.get_or_create(feature=feature)[0]
        journal.change(setting, label=label[:60], is_hidden=is_hidden)
        if merged_into != setting.merged_into:
            for moved in (setting, *(settings.filter(merged_into=feature) if merged_into else ())):
                journal.change(moved, merged_into=merged_into)


def undo(change: CatalogChange) -> None:
    with writing() as site:
        live = CatalogChange.objects.filter(undone_at=None)
        if not live.filter(pk=change.pk).update(undone_at=timezone.now()):
            raise InputError("That change was undone already.")
        touched = {(label, pk) for label, pk, _ in change.before}
        for later in live.filter(pk__gt=change.pk).order_by("-pk"):
            if touched & {(label, pk) for label, pk, _ in later.before}:
                raise InputError(f"First undo the later change “{later}”.")
        products = [pk for label, pk in touched if label == Product._meta.label]
        heirs = {p.pk: p.current.pk for p in Product.objects.filter(pk__among=products)}
        try:
            for label, pk, values in reversed(change.before):
                _restore(apps.get_model(label)._default_manager.filter(pk=pk).first(), values)
        except (IntegrityError, ProtectedError) as error:
            raise InputError(
                "That change cannot be undone, as later ones or later imports rest on it."
            ) from error
        restored = [(pk, old) for label, pk, old in change.before if label == Product._meta.label]
        for pk, old in restored:
            if old and old.keys() == {"merged_into_id"} and pk in heirs:
                _reclaim(pk, heirs[pk])
        forgetting.drop_products([pk for pk, old in restored if old is None])
        names.note_change(site)
        queue.refresh(f"Undo: {change}")


def _restore(row: models.Model | None, values: dict[str, Any] | None) -> None:
    if row and values is not None:
        if "product_id" in values:
            values["product_id"] = _live_product(values["product_id"], row)
        _write(row, values)
    elif row and not isinstance(
        row, Product
    ):  # Others may have joined a product that a split made.
        row.delete()


def _reclaim(product: int, heir: int) -> None:
    """The listings that came under its names while it was merged."""
    theirs = Listing.objects.filter(product=heir).exclude(
        pk__among=keeping.edited(Listing, "product_id")
    )
    offers = forgetting.described(theirs.in_bulk())
    found = zip(offers, grouping.known(list(offers.values())), strict=True)
    own = [listing for listing, owner in found if owner == product]
    grouping.move(dict.fromkeys(own, product))
    Product.objects.filter(key__among=[offers[pk].key for pk in own], merged_into=heir).update(
        merged_into=product
    )


def _live_product(pk: int, listing: models.Model) -> int:
    product = Product.objects.filter(pk=pk).first()
    if not product:
        raise InputError(f"The product that {listing} belonged to is gone.")
    return product.current.pk
