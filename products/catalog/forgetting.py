"""Takes back what an import said of listings. What staff changed stays. Runs inside `writing()`."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache

from django.db.models import Exists, OuterRef

from products.catalog import grouping, keeping, names
from products.catalog.offers import DESCRIBED, DETAILS, Offer
from products.models import (
    Category,
    Description,
    Listing,
    Product,
    Site,
    Thread,
    bulk,
)

_LISTINGS_A_WRITE = 500


def forget(site: Site, source: int) -> bool:
    """For some of its listings. Returns whether there were any."""
    own = Description.objects.filter(source=source)
    ids = set(own.values_list("listing", flat=True)[:_LISTINGS_A_WRITE])
    if not ids:
        return False
    listings = Listing.objects.filter(pk__among=ids).in_bulk()
    before = described(listings)
    own.filter(listing__among=ids).delete()
    after, rows = described(listings), []
    for pk, offer in after.items():
        changed = [name for name in DETAILS if getattr(offer, name) != getattr(before[pk], name)]
        rows.append((*(getattr(offer if n in changed else listings[pk], n) for n in DETAILS), pk))
    bulk.update(Listing, DETAILS, rows)
    renamed = {
        pk: o
        for pk, o in after.items()
        if o.shop_id and o.product_title.key != before[pk].product_title.key
    }
    free = renamed.keys() - keeping.edited(Listing, "product_id")
    moved = _regroup({pk: renamed[pk] for pk in free})
    products = {listing.product_id for listing in listings.values()}
    _recategorize({(listings[pk].product_id, o.category) for pk, o in before.items() if o.category})
    drop_products(products if moved else ())
    names.note_change(site)
    return True


def described(listings: Mapping[int, Listing]) -> dict[int, Offer]:
    """What all imports together say of each."""
    offers: dict[int, Offer] = {}
    rows = Description.objects.filter(listing__among=listings).order_by("source", "pk")
    for pk, *said in rows.values_list("listing", *DESCRIBED):
        offer = Offer(listings[pk].shop_id, *said)
        offers[pk] = offers[pk].then(offer) if pk in offers else offer
    return offers


def _regroup(offers: dict[int, Offer]) -> bool:
    """Listings go to the product that their remaining title names, or that their id does."""
    alone = [o.key for o in offers.values() if o.product_title.key == o.key]
    Product.objects.filter(key__among=alone).update(merged_into=None)
    products = grouping.products_of(list(offers.values()))
    grouping.move(dict(zip(offers, products, strict=True)))
    return bool(offers)


def _recategorize(given: set[tuple[int, str]]) -> None:
    """A category that no import gives a product any longer yields to the first that one does."""
    products = {product for product, _ in given} - keeping.edited(Product, "category_id")
    remaining = defaultdict(list)
    rows = Description.objects.filter(listing__product__among=products).order_by("source", "pk")
    for product, category in rows.values_list("listing__product", "category"):
        remaining[product].append(category)
    held = dict(Product.objects.filter(pk__among=remaining).values_list("pk", "category__slug"))
    slug = cache(grouping.category_slug)
    grouping.categorize(
        {
            product: next(filter(None, remaining[product]), "")
            for product, category in given
            if held.get(product) == slug(category)
            and held[product] not in map(slug, remaining[product])
        }
    )


def drop_unused(site: Site, listings: Collection[int], kept: Mapping[str, set[int]]) -> None:
    """A product with no text left would still claim its name's mentions."""
    Thread.objects.filter(texts=None).exclude(pk__among=kept["thread_id"]).delete()
    unused = Listing.objects.filter(
        pk__among=set(listings) - kept["listing_id"] - keeping.listings(),
        texts=None,
        threads=None,
        descriptions=None,
    )
    products = set(unused.values_list("product", flat=True))
    unused.only("pk").delete()
    drop_products(products)
    empty = Category.objects.filter(~Exists(Product.objects.filter(category=OuterRef("pk"))))
    empty.exclude(pk__among=keeping.categories()).delete()
    names.note_change(site)


def drop_products(candidates: Collection[int]) -> None:
    """Those without a listing, and the products that were merged into them."""
    unused = Product.objects.filter(pk__among=set(candidates) - keeping.products(), listings=None)
    gone = list(unused.values_list("pk", flat=True))
    while gone:
        heirless = list(
            Product.objects.filter(merged_into__among=gone).values_list("pk", flat=True)
        )
        Product.objects.filter(pk__among=gone).delete()
        gone = heirless
