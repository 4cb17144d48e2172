"""Pairs of products that may be one, for staff to decide."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, takewhile

from rapidfuzz import fuzz

from opinions.names.tokens import BRANDS, VARIANTS
from products.catalog.titles import is_accessory, key_of
from products.models import Distinction, Product

MOST = 50
_LEAST_LIKENESS = 85
_LARGEST_GROUP = 40
_ADDITIONS = re.compile(r" (?:5 g|gen 1|sm|by|in|to|of)\b")
_MEASURES = re.compile(r"\bgen \d+|\b20[012]\d\b|\b\d+ mm\b")
_EDITIONS = VARIANTS | {"kids"}
# Further from the number, "play" or "ultra" is only a word of the description.
_EDITION_WORDS = 3


@dataclass(frozen=True)
class _Name:
    """`model` must be equal in two names of one product: its number, letters and variant words."""

    model: tuple[str, ...]
    line: str
    measures: dict[str, str]

    @classmethod
    def of(cls, name: str) -> "_Name":
        key = key_of(name)
        measures = {re.sub(r"\d", "", measure): measure for measure in _MEASURES.findall(key)}
        words = _MEASURES.sub("", _ADDITIONS.sub(" ends", key)).split() or [key]
        at = next((at for at, word in enumerate(words) if word[0].isdigit()), len(words))
        letters = (word for word in words[:at] if len(word) <= 2)
        number = list(takewhile(lambda word: len(word) <= 2 or word[0].isdigit(), words[at:]))
        editions = _EDITIONS.intersection(words[: at + len(number) + _EDITION_WORDS])
        kind = ("accessory",) if is_accessory(name) else sorted(editions)
        line = " ".join(
            word for word in (words if is_accessory(name) else words[:at]) if word != "ends"
        )
        return cls((*letters, *number, *kind) or (words[0],), line, measures)

    def is_like(self, other: "_Name") -> bool:
        brands = [BRANDS.intersection(name.line.split()) for name in (self, other)]
        return (
            (not all(brands) or brands[0] == brands[1])
            and all(other.measures.get(kind, own) == own for kind, own in self.measures.items())
            and not any(name.model[0] in BRANDS and name.line in BRANDS for name in (self, other))
            and fuzz.token_set_ratio(self.line, other.line) >= _LEAST_LIKENESS
        )


def _pairs() -> Iterator[tuple[Product, Product]]:
    groups = defaultdict(list)
    for product in Product.objects.filter(merged_into=None, text_count__gt=0).order_by(
        "-text_count", "pk"
    ):
        name = _Name.of(product.name)
        groups[product.category_id, name.model].append((product, name))
    refused = {frozenset(pair) for pair in Distinction.objects.values_list("first", "second")}
    for group in groups.values():
        for (larger, first), (smaller, second) in combinations(group[:_LARGEST_GROUP], 2):
            if first.is_like(second) and frozenset((larger.pk, smaller.pk)) not in refused:
                yield smaller, larger


def suggestions() -> list[tuple[Product, Product]]:
    """Each as (the product to merge, the one to keep)."""
    return sorted(_pairs(), key=lambda pair: -pair[0].text_count)[:MOST]
