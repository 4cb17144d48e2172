"""Two shops may give one short id to different products. The later one becomes "101 (2)"."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count

from django.db.models import F

from opinions.names.tokens import BRANDS, VARIANTS
from products.catalog import titles
from products.models import Listing

_LEAST_OWN_ID = 10


def stored_titles(shop_ids: Collection[str]) -> dict[str, str]:
    """Of those that another shop could have too."""
    keys = [f"id:{shop_id}" for shop_id in shop_ids if len(shop_id) < _LEAST_OWN_ID]
    listings = Listing.objects.filter(key__among=keys).exclude(title="")
    listings = listings.exclude(product__key=F("key"))  # Such a title is not a sure one.
    return {key.removeprefix("id:"): title for key, title in listings.values_list("key", "title")}


def are_unlike(first: str, second: str) -> bool:
    """Whether the titles surely name different products. Two scripts cannot be compared."""
    if first == second:
        return False
    one, other = (set(titles.parse(title).key.split()) - BRANDS for title in (first, second))
    latin = [
        {word for word in words if word.isascii() and word.isalpha()} for words in (one, other)
    ]
    numbers = [{word for word in words if word[0].isdigit()} for words in (one, other)]
    if all(numbers) and numbers[0].isdisjoint(numbers[1]):
        return True
    if (one ^ other) and (one ^ other) <= VARIANTS:
        return True
    is_latin = [all(map(str.isascii, words)) for words in (one, other)]
    return bool(one and other) and one.isdisjoint(other) and (all(latin) or not any(is_latin))


def others(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The id to use for each (id, title) that cannot have its own. Earlier pairs have the first claim."""
    short = [pair for pair in pairs if len(pair[0]) < _LEAST_OWN_ID]
    held: dict[str, dict[str, str]] = defaultdict(dict)
    for shop_id, title in stored_titles({shop_id for shop_id, _ in short}).items():
        held[shop_id][shop_id] = title
    for listing in (
        Listing.objects.filter(key__startswith="id:", key__endswith=")") if short else ()
    ):
        held[listing.shop_id.rpartition(" (")[0]][listing.shop_id] = listing.title
    found = {}
    for shop_id, title in short:
        taken = held[shop_id]
        own = next((own for own, known in taken.items() if not are_unlike(title, known)), None)
        if not own:
            choices = (f"{shop_id} ({n})" if n > 1 else shop_id for n in count(1))
            taken[own := next(choice for choice in choices if choice not in taken)] = title
        if own != shop_id:
            found[shop_id, title] = own
    return found
