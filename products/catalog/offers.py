"""What a file says of the products that its rows are about."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from products.catalog import titles
from products.models.catalog import NAME_LENGTH

# The fields of an offer that a `Description` keeps, and those that a `Listing` does.
DESCRIBED = ("title", "brand", "category", "url", "price", "stands_alone")
DETAILS = ("title", "url", "price")


def digest(*parts: str) -> str:
    return blake2b("\x1f".join(parts).encode(), digest_size=16).hexdigest()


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
        if self.shop_id:
            return f"id:{self.shop_id}"
        return f"title:{digest(self.first_key or self.brand.lower(), self.title.lower())}"

    @property
    def scope(self) -> str:
        """What a text's identity rests on. It is the same for every spelling, and after a new name."""
        if known := self.shop_id or self.first_key:
            return known
        # Many brands have "Wireless Earbuds", but a model's number is one maker's.
        is_generic = not any(map(str.isdigit, self.title))
        return titles.parse(self.title, self.brand.partition(" ")[0] if is_generic else "").key

    @property
    def product_title(self) -> titles.Title:
        if self.first_key:
            return titles.Title(self.title, self.first_key)
        if self.title and not self.stands_alone:
            return titles.parse(self.title, self.brand)
        name = (
            f"{titles.parse(self.title).name[:80]} ({self.shop_id})" if self.title else self.shop_id
        )
        return titles.Title(name[:NAME_LENGTH], self.key)

    def then(self, later: "Offer") -> "Offer":
        """What both say of one listing: its first sure title and category, and its latest link and price."""
        return max(
            self, later, key=lambda o: (bool(o.title), not o.stands_alone or not o.title)
        )._replace(
            category=self.category or later.category,
            url=later.url or self.url,
            price=later.price or self.price,
        )


@dataclass(frozen=True, eq=False)
class Subject:
    """What a text is about. Rows that say the same share one of these, so none is ever compared."""

    offers: tuple[Offer, ...]
    video_id: str
    is_in_thread: bool
    scope: str
