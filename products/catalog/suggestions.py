"""Pairs of products that may be one, for staff to decide."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from rapidfuzz import fuzz

from opinions.names.tokens import BRANDS, VARIANTS
from products.catalog.titles import key_of
from products.models import Distinction, Product

MOST = 50
_LEAST_LIKENESS = 85
_LARGEST_GROUP = 40
_ADDITIONS = (" 5 g", " gen 1")


def _model(key: str) -> tuple[str, ...]:
    """What must be equal in two names of one product: its numbers, letters and variant words."""
    for addition in _ADDITIONS:
        key = key.replace(addition, "")
    return tuple(
        sorted(
            {
                word
                for word in key.split()
                if word in VARIANTS or len(word) <= 2 or word[0].isdigit()
            }
        )
    )


def _is_alike(first: str, second: str) -> bool:
    brands = [BRANDS.intersection(key.split()) for key in (first, second)]
    is_bare = any(set(key.split()) <= BRANDS for key in (first, second))
    return (
        not is_bare
        and (not all(brands) or brands[0] == brands[1])
        and fuzz.token_set_ratio(first, second) >= _LEAST_LIKENESS
    )


def _pairs() -> Iterator[tuple[Product, Product]]:
    groups = defaultdict(list)
    for product in Product.objects.filter(merged_into=None, text_count__gt=0).order_by(
        "-text_count", "pk"
    ):
        key = key_of(product.name)
        groups[product.category_id, _model(key) or key.split()[0]].append((product, key))
    refused = {frozenset(pair) for pair in Distinction.objects.values_list("first", "second")}
    for group in groups.values():
        for (larger, first), (smaller, second) in combinations(group[:_LARGEST_GROUP], 2):
            if _is_alike(first, second) and frozenset((larger.pk, smaller.pk)) not in refused:
                yield smaller, larger


def suggestions() -> list[tuple[Product, Product]]:
    """Each as (the product to merge, the one to keep)."""
    return sorted(_pairs(), key=lambda pair: -pair[0].text_count)[:MOST]
