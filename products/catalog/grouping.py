"""Finds or makes the products that listings belong to, many at a time. Runs inside `writing()`."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from products.catalog import names
from products.catalog.offers import Offer, digest
from products.models import Alias, Category, Listing, Product, Text, bulk
from products.models.catalog import NAME_LENGTH

UNCATEGORIZED = "Uncategorized"


def _tidy(category: str) -> str:
    return " ".join(category.split())[:NAME_LENGTH] or UNCATEGORIZED


def category_slug(name: str) -> str:
    return names.slug_of(_tidy(name)) or digest(_tidy(name))


def category_named(name: str) -> Category:
    return Category.objects.get_or_create(slug=category_slug(name), defaults={"name": _tidy(name)})[
        0
    ]


def known(offers: Sequence[Offer]) -> list[int | None]:
    """The live product of each, by its key or else by a name or an alias that staff gave it."""
    titles = [offer.product_title for offer in offers]
    by_key = _ids("key", [title.key for title in titles])
    by_name = _ids("name", [title.name for title in titles if title.key not in by_key])
    aliases = {name.lower(): pk for name, pk in Alias.objects.values_list("name", "product")}
    found = [
        by_key.get(title.key)
        or (
            by_name.get(title.name) or aliases.get(title.name.lower())
            if offer.title and not offer.stands_alone and not title.name.endswith("…")
            else None
        )
        for offer, title in zip(offers, titles, strict=True)
    ]
    merged = Product.objects.filter(pk__among=set(found) - {None}, merged_into__isnull=False)
    heirs: dict[int | None, int] = {product.pk: product.current.pk for product in merged}
    return [heirs.get(pk, pk) for pk in found]


def _ids(field: str, wanted: Collection[str]) -> dict[str, int]:
    products = Product.objects.filter(**{f"{field}__among": wanted}).order_by("-pk")
    return dict(products.values_list(field, "pk")) if wanted else {}


def products_of(offers: Sequence[Offer], is_sample: bool = False) -> list[int]:
    """Makes those that are not known."""
    found, firsts = known(offers), dict[str, Offer]()
    for offer, pk in zip(offers, found, strict=True):
        if not pk:
            firsts.setdefault(offer.product_title.key, offer)
    called, category = [o.product_title.name for o in firsts.values()], cache(category_named)
    new: dict[str, list[Any]] = {
        "key": list(firsts),
        "name": called,
        "slug": names.free_slugs(called),
        "category_id": [category(offer.category).pk for offer in firsts.values()],
        "is_sample": [is_sample] * len(firsts),
        "text_count": [0] * len(firsts),
    }
    bulk.insert_columns(Product, new)
    made = _ids("key", firsts)
    return [pk or made[offer.product_title.key] for offer, pk in zip(offers, found, strict=True)]


def move(listings: Mapping[int, int]) -> None:
    """Each listing to its product."""
    Text.objects.of_listings(Listing.objects.filter(pk__among=listings)).count_again_with_copies()
    bulk.update(Listing, ["product_id"], [(product, pk) for pk, product in listings.items()])


def categorize(categories: Mapping[int, str]) -> None:
    """Each product into its category."""
    members = defaultdict(list)
    for product, name in categories.items():
        members[name].append(product)
    for name, products in members.items():
        Product.objects.filter(pk__among=products).update(category=category_named(name))
        Text.objects.of_products(products).count_again()
