"""Finds or makes the listing and the product that an imported row names."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

from products.catalog import names, titles
from products.models import Category, Listing, Product, Site, Text, Thread
from products.models.catalog import NAME_LENGTH

UNCATEGORIZED = "Uncategorized"
_MOST_REMEMBERED = 50_000


class Offer(NamedTuple):
    """A listing as a file describes it. With `stands_alone`, its title is no ground for grouping."""

    shop_id: str = ""
    title: str = ""
    brand: str = ""
    category: str = ""
    url: str = ""
    price: str = ""
    stands_alone: bool = False
    first_key: str = ""

    @property
    def key(self) -> str:
        return (
            f"id:{self.shop_id}"
            if self.shop_id
            else f"title:{digest(self.brand.lower(), self.title.lower())}"
        )

    @property
    def scope(self) -> str:
        """What a text's identity rests on. It is the same for every spelling, and after a new name."""
        return self.shop_id or self.first_key or titles.parse(self.title).key

    @property
    def product_title(self) -> titles.Title:
        if self.title and not self.stands_alone:
            return titles.parse(self.title, self.brand)
        name = (
            f"{titles.parse(self.title).name[:80]} ({self.shop_id})" if self.title else self.shop_id
        )
        return titles.Title(name[:NAME_LENGTH], self.key)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a text belongs. In a dry run, what is not stored yet has a negative id."""

    listing: int | None
    thread: int | None
    products: tuple[int, ...]


def digest(*parts: str) -> str:
    return blake2b("\x1f".join(parts).encode(), digest_size=16).hexdigest()


def category_named(name: str) -> Category:
    name = " ".join(name.split())[:NAME_LENGTH] or UNCATEGORIZED
    return Category.objects.get_or_create(
        slug=names.slug_of(name) or digest(name), defaults={"name": name}
    )[0]


def _news(listing: Listing, offer: Offer) -> dict[str, str]:
    given = {"title": listing.title or offer.title, "url": offer.url, "price": offer.price}
    return {
        name: value for name, value in given.items() if value and value != getattr(listing, name)
    }


class Shelf:
    """Remembers what it found for as long as nobody else changes the catalog."""

    def __init__(self, is_sample: bool = False, dry_run: bool = False) -> None:
        self.is_sample, self.dry_run = is_sample, dry_run
        self._places: dict[tuple[tuple[Offer, ...], str], Place] = {}
        self._version, self._has_changed = "", False

    @contextmanager
    def during(self, site: Site) -> Iterator[None]:
        """One write."""
        if site.catalog_version != self._version or len(self._places) > _MOST_REMEMBERED:
            self._places.clear()
        self._category, self._has_changed = cache(category_named), False
        yield
        if self._has_changed:
            names.note_change(site)
        self._version = site.catalog_version

    def place(
        self, offers: tuple[Offer, ...], video_id: str = "", is_thread: bool = False
    ) -> Place:
        key = offers, f"thread:{video_id}" if is_thread else ""
        if (known := self._places.get(key)) is None:
            listings, products = zip(*map(self._listing, offers), strict=True)
            thread = self._thread(video_id, listings) if is_thread else None
            known = self._places[key] = Place(
                None if is_thread else listings[0], thread, tuple(set(products))
            )
        return known

    def _thread(self, video_id: str, listings: tuple[int, ...]) -> int:
        key = digest(video_id, *map(str, sorted(listings)))
        thread = Thread.objects.filter(key=key).first()
        if thread or self.dry_run:
            return thread.pk if thread else -abs(hash(key))
        thread = Thread.objects.create(key=key, video_id=video_id[:200])
        thread.listings.set(listings)
        return thread.pk

    def _listing(self, offer: Offer) -> tuple[int, int]:
        listing = Listing.objects.select_related("product__category").filter(key=offer.key).first()
        if self.dry_run:
            product = listing.product if listing else self._known_product(offer)
            return listing.pk if listing else -abs(
                hash(offer.key)
            ), product.pk if product else -abs(hash(offer.product_title.key))
        if listing:
            self._describe(listing, offer)
        else:
            details = {"title": offer.title, "url": offer.url, "price": offer.price}
            listing = Listing.objects.create(key=offer.key, product=self._product(offer), **details)
        return listing.pk, listing.product_id

    def stock(self, offer: Offer) -> str:
        """Takes a row of a product file. Returns whether it was new, updated or unchanged."""
        listing = Listing.objects.select_related("product__category").filter(key=offer.key).first()
        if not listing:
            self._listing(offer)
            return "new"
        has_changed = _news(listing, offer) if self.dry_run else self._describe(listing, offer)
        return "updated" if has_changed else "unchanged"

    def _describe(self, listing: Listing, offer: Offer) -> bool:
        """Fills in what is newly known of a listing. Returns whether anything was."""
        if changes := _news(listing, offer):
            Listing.objects.filter(pk=listing.pk).update(**changes)
        if (
            "title" in changes
            and listing.product.name == listing.shop_id
            and not offer.stands_alone
        ):
            self._name(listing, self._product(offer))
        return self._categorize(listing.product, offer) or bool(changes)

    def _name(self, listing: Listing, named: Product) -> None:
        """A listing that was known by its id alone joins the product that its title names."""
        unnamed = listing.product
        if named == unnamed:
            return
        if named.category.name == UNCATEGORIZED:
            named.category = unnamed.category
            named.save(update_fields=["category"])
        Text.objects.of_products([unnamed.pk]).count_again_with_copies()
        unnamed.listings.update(product=named)
        Product.objects.filter(pk=unnamed.pk).update(merged_into=named)
        listing.product = named
        self._places.clear()
        self._has_changed = True

    def _known_product(self, offer: Offer) -> Product | None:
        title = offer.product_title
        found = Product.objects.filter(key=title.key).first()
        if not found and offer.title and not offer.stands_alone and not title.name.endswith("…"):
            found = (
                Product.objects.filter(name=title.name).first()
                or Product.objects.filter(aliases__name__iexact=title.name).first()
            )
        return found.current if found else None

    def _product(self, offer: Offer) -> Product:
        if product := self._known_product(offer):
            self._categorize(product, offer)
            return product
        title = offer.product_title
        self._has_changed = True
        return Product.objects.create(
            name=title.name,
            key=title.key,
            slug=names.free_slug(title.name),
            category=self._category(offer.category),
            is_sample=self.is_sample,
        )

    def _categorize(self, product: Product, offer: Offer) -> bool:
        if (
            not offer.category
            or product.category.name != UNCATEGORIZED
            or offer.category == UNCATEGORIZED
        ):
            return False
        product.category = self._category(offer.category)
        product.save(update_fields=["category"])
        Text.objects.of_products([product.pk]).count_again()
        self._has_changed = True
        return True
