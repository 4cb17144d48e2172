"""Finds or makes the listings and the threads that an import's rows name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from products.catalog import grouping, names
from products.catalog.grouping import UNCATEGORIZED
from products.catalog.offers import DESCRIBED, DETAILS, Offer, Subject, digest
from products.models import Description, Import, Listing, Product, Site, Thread, bulk

_MOST_REMEMBERED = 10_000


@dataclass(frozen=True, slots=True)
class Place:
    """Where a text belongs. In a dry run, what is not stored yet has a negative id."""

    listing: int | None
    thread: int | None
    products: tuple[int, ...]


@dataclass(slots=True)
class _Stocked:
    """A listing, and whether the import found it new, updated or unchanged."""

    pk: int
    product: int
    outcome: str


def _unstored(key: str) -> int:
    return -abs(hash(key))


def _details(offer: Offer) -> tuple[str, ...]:
    return tuple(getattr(offer, name) for name in DETAILS)


def _is_unnamed(listing: Listing) -> bool:
    """Neither a sure title nor staff have named its product, which goes by the listing's id."""
    name, shop_id = listing.product.name, listing.shop_id
    return listing.product.key == listing.key and (name == shop_id or name.endswith(f"({shop_id})"))


class Shelf:
    """Remembers what it found for as long as the catalog stays the same."""

    def __init__(self, source: Import) -> None:
        self.source, self._places = source, dict[Subject, Place]()
        self._version, self._has_changed = "", False

    @contextmanager
    def during(self, site: Site) -> Iterator[None]:
        """One write."""
        if site.catalog_version != self._version or len(self._places) > _MOST_REMEMBERED:
            self._places.clear()
        self._has_changed = False
        yield
        if self._has_changed:
            names.note_change(site)
        self._version = site.catalog_version

    def places(self, subjects: Sequence[Subject]) -> list[Place]:
        # A title may move a listing, and with it the places that are remembered.
        while unknown := [s for s in dict.fromkeys(subjects) if s not in self._places]:
            stocked = self._stock(offer for subject in unknown for offer in subject.offers)
            for subject in unknown:
                own = [stocked[offer.key] for offer in subject.offers]
                thread = self._thread(subject.video_id, own) if subject.is_in_thread else None
                products = tuple({listing.product for listing in own})
                self._places[subject] = Place(None if thread else own[0].pk, thread, products)
        return list(map(self._places.__getitem__, subjects))

    def stock(self, offers: Iterable[Offer]) -> Counter[str]:
        """Takes the rows of a product file."""
        return Counter(listing.outcome for listing in self._stock(offers).values())

    def _thread(self, video_id: str, stocked: list[_Stocked]) -> int:
        listings = sorted(listing.pk for listing in stocked)
        key = digest(video_id, *map(str, listings))
        thread = Thread.objects.filter(key=key).first()
        if thread or self.source.is_dry_run:
            return thread.pk if thread else _unstored(key)
        thread = Thread.objects.create(key=key, video_id=video_id[:200])
        thread.listings.set(listings)
        return thread.pk

    def _stock(self, given: Iterable[Offer]) -> dict[str, _Stocked]:
        offers: dict[str, Offer] = {}
        for offer in given:
            key = offer.key
            offers[key] = offers[key].then(offer) if key in offers else offer
        stored = list(Listing.objects.select_related("product").filter(key__among=offers))
        stocked = self._update(stored, offers)
        stocked |= self._create({key: o for key, o in offers.items() if key not in stocked})
        self._categorize(stocked, offers)
        if not self.source.is_dry_run:
            said = {name: [getattr(o, name) for o in offers.values()] for name in DESCRIBED}
            said["listing_id"] = [stocked[key].pk for key in offers]
            bulk.insert_columns(Description, said | {"source_id": [self.source.pk] * len(offers)})
        return stocked

    def _products(self, offers: list[Offer]) -> list[int]:
        if not offers:
            return []
        if self.source.is_dry_run:
            found = zip(offers, grouping.known(offers), strict=True)
            return [pk or _unstored(offer.product_title.key) for offer, pk in found]
        self._has_changed = True
        return grouping.products_of(offers, self.source.is_sample)

    def _create(self, offers: dict[str, Offer]) -> dict[str, _Stocked]:
        products = dict(zip(offers, self._products(list(offers.values())), strict=True))
        if not self.source.is_dry_run:
            rows = [(key, products[key], *_details(offer)) for key, offer in offers.items()]
            bulk.insert(Listing, ("key", "product_id", *DETAILS), rows)
        ids = dict(Listing.objects.filter(key__among=offers).values_list("key", "pk"))
        return {key: _Stocked(ids.get(key, _unstored(key)), products[key], "new") for key in offers}

    def _update(self, listings: list[Listing], offers: dict[str, Offer]) -> dict[str, _Stocked]:
        """Fills in what is newly known of stored listings."""
        stocked, rows, unnamed = {}, [], []
        for listing in listings:
            offer = offers[listing.key]
            held = Offer(
                title=listing.title,
                url=listing.url,
                price=listing.price,
                stands_alone=_is_unnamed(listing),
            )
            now = held.then(offer)
            if is_updated := _details(now) != _details(held):
                rows.append((*_details(now), listing.pk))
            if held.stands_alone and now.title and not now.stands_alone:
                unnamed.append(listing)
            outcome = "updated" if is_updated else "unchanged"
            stocked[listing.key] = _Stocked(listing.pk, listing.product_id, outcome)
        if not self.source.is_dry_run:
            bulk.update(Listing, DETAILS, rows)
        heirs = self._name(unnamed, offers) if unnamed else {}
        for own in stocked.values():
            own.product = heirs.get(own.product, own.product)
        return stocked

    def _name(self, listings: list[Listing], offers: dict[str, Offer]) -> dict[int, int]:
        """A product that was known by an id alone joins the one that its title names."""
        named = self._products([offers[listing.key] for listing in listings])
        pairs = zip((listing.product_id for listing in listings), named, strict=True)
        heirs = {old: new for old, new in pairs if old != new}
        if not self.source.is_dry_run:
            theirs = Listing.objects.filter(product__among=heirs).values_list("pk", "product")
            grouping.move({pk: heirs[product] for pk, product in theirs})
            bulk.update(Product, ["merged_into_id"], [(new, old) for old, new in heirs.items()])
            had = Product.objects.filter(pk__among=heirs).values_list("pk", "category__name")
            self._fill_categories({heirs[old]: category for old, category in had})
            self._places.clear()
        return heirs

    def _categorize(self, stocked: dict[str, _Stocked], offers: dict[str, Offer]) -> None:
        said = {
            stocked[key].product: o.category for key, o in reversed(offers.items()) if o.category
        }
        filled = self._fill_categories(said)
        for listing in stocked.values():
            if listing.outcome == "unchanged" and listing.product in filled:
                listing.outcome = "updated"

    def _fill_categories(self, said: dict[int, str]) -> dict[int, str]:
        """Only of products that have none."""
        without = Product.objects.filter(pk__among=said, category__name=UNCATEGORIZED)
        filled = {
            pk: said[pk] for pk in without.values_list("pk", flat=True) if said[pk] != UNCATEGORIZED
        }
        if filled and not self.source.is_dry_run:
            grouping.categorize(filled)
            self._has_changed = True
        return filled
