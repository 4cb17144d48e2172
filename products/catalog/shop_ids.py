"""Two shops may give one short id to different products. The later one becomes "101 (2)"."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import chain, count

from django.db.models import F

from opinions.names.tokens import BRANDS, MAKERS, VARIANTS
from products.catalog import titles
from products.models import Listing

_LEAST_OWN_ID = 10
_MODEL = re.compile(
    rf"\b(?:{'|'.join(MAKERS)}) [a-z]?\d+[a-z]?\b\+?(?: (?:{'|'.join(VARIANTS)})\b)*", re.IGNORECASE
)


def stored_titles(shop_ids: Collection[str]) -> dict[str, str]:
    keys = [f"id:{shop_id}" for shop_id in shop_ids]
    listings = Listing.objects.filter(key__among=keys).exclude(title="")
    listings = listings.exclude(product__key=F("key"))  # Such a title is not a sure one.
    return {key.removeprefix("id:"): title for key, title in listings.values_list("key", "title")}


def are_unlike(first: str, second: str) -> bool:
    """Whether the titles surely name different products. Two scripts cannot be compared."""
    if first == second:
        return False
    models = [_MODEL.search(title) for title in (first, second)]
    if models[0] and models[1]:
        return titles.key_of(models[0][0]) != titles.key_of(models[1][0])
    keys = [titles.parse(title).key for title in (first, second)]
    one, other = ([word for word in key.split() if word not in BRANDS] for key in keys)
    if not (one and other) or keys[0].isascii() != keys[1].isascii():
        return False
    return not (_has_any(one, other) or _has_any(other, one))


def _has_any(words: list[str], wanted: list[str]) -> bool:
    """As "hairdryer" has "dryer"."""
    return any(word in words or (len(word) > 3 and word in "".join(words)) for word in wanted)


def others(
    pairs: Sequence[tuple[str, str]], is_same: Callable[[str, str, str], bool] = lambda *_: False
) -> dict[tuple[str, str], str]:
    """The id to use for each (id, title) that cannot have its own. Earlier pairs have the first claim.

    `is_same` is asked, before a pair is parted from a listing, whether their reviews belie the titles.
    """
    short = [pair for pair in pairs if len(pair[0]) < _LEAST_OWN_ID]
    held: dict[str, dict[str, str]] = defaultdict(dict)
    for shop_id, title in stored_titles({shop_id for shop_id, _ in short}).items():
        held[shop_id][shop_id] = title
    parted = Listing.objects.filter(key__startswith="id:", key__endswith=")")
    for listing in parted if short else ():
        held[listing.shop_id.rpartition(" (")[0]][listing.shop_id] = listing.title
    found = {}
    for shop_id, title in short:
        taken = held[shop_id]
        alike = (own for own, known in taken.items() if not are_unlike(title, known))
        own = next(chain(alike, (own for own in taken if is_same(shop_id, title, own))), None)
        if not own:
            choices = (f"{shop_id} ({n})" if n > 1 else shop_id for n in count(1))
            taken[own := next(choice for choice in choices if choice not in taken)] = title
        if own != shop_id:
            found[shop_id, title] = own
    firsts = dict(short[::-1])  # A row without a title goes where most of its id's rows do.
    return found | {(key, ""): own for (key, title), own in found.items() if firsts[key] == title}
