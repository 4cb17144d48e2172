"""What staff's changes rest on. It outlasts its imports, so that it holds when they are loaded again."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Model

from products.models import Alias, CatalogChange, FeatureSetting, Listing, Product


def _changes() -> list[list[tuple[str, int, dict[str, Any] | None]]]:
    return list(CatalogChange.objects.filter(undone_at=None).values_list("before", flat=True))


def _overwritten(model: type[Model]) -> Iterator[tuple[int, dict[str, Any]]]:
    for change in _changes():
        yield from ((pk, old or {}) for label, pk, old in change if label == model._meta.label)


def edited(model: type[Listing | Product], field: str) -> set[int]:
    return {pk for pk, old in _overwritten(model) if field in old}


def listings() -> set[int]:
    """Those that were split off. A merged product's listings find its heir by themselves."""
    splits = (c for c in _changes() if not any("merged_into_id" in (row[2] or ()) for row in c))
    moved = {pk for split in splits for label, pk, _ in split if label == Listing._meta.label}
    real = Listing.objects.filter(pk__among=moved, product__is_sample=False)
    return set(real.values_list("pk", flat=True))


def products() -> set[int]:
    named = {pk for pk, _ in _overwritten(Product)}
    named |= {old["product_id"] for _, old in _overwritten(Listing)}
    named |= set(Alias.objects.values_list("product", flat=True))
    kept: set[int] = set()
    while named:
        real = Product.objects.filter(pk__among=named, is_sample=False)
        heirs = dict(real.values_list("pk", "merged_into"))
        kept |= heirs.keys()
        named = {heir for heir in heirs.values() if heir} - kept
    return kept


def categories() -> set[int]:
    former = {old["category_id"] for _, old in _overwritten(Product) if "category_id" in old}
    return former | set(FeatureSetting.objects.values_list("category", flat=True))
