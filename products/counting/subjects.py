"""Which products texts are about, and what their features are called there."""

from collections import defaultdict
from collections.abc import Iterable

from products.models import FeatureSetting, FeatureTerm, Listing, Product, Thread


class Subjects:
    """The products at hand for (listing, thread) pairs."""

    def __init__(self, places: Iterable[tuple[int | None, int | None]]) -> None:
        places = set(places)
        listings = Listing.objects.filter(pk__in={listing for listing, _ in places if listing})
        self._of_listing = dict(listings.values_list("pk", "product"))
        self._of_thread: dict[int | None, set[int]] = defaultdict(set)
        links = Thread.listings.through.objects.filter(
            thread__in={thread for _, thread in places if thread}
        )
        for thread, product in links.values_list("thread", "listing__product"):
            self._of_thread[thread].add(product)

    def __call__(self, listing: int | None, thread: int | None) -> tuple[int, ...]:
        return (self._of_listing[listing],) if listing else tuple(sorted(self._of_thread[thread]))


class FeatureKeys:
    """Gives discovered terms their features, and merged features the one that they joined."""

    def __init__(self) -> None:
        self._categories: dict[int, int] = {}
        self._tables: dict[int, tuple[dict[str, str], dict[str, str]]] = {}

    def prefetch(self, products: Iterable[int]) -> None:
        self._categories |= Product.objects.filter(pk__in=set(products)).values_list(
            "pk", "category"
        )

    def __call__(self, product: int, feature: str | None, term: str) -> str | None:
        if product not in self._categories:
            self.prefetch([product])
        category = self._categories[product]
        if category not in self._tables:
            merges = FeatureSetting.objects.filter(category=category).exclude(merged_into="")
            self._tables[category] = (
                dict(FeatureTerm.objects.filter(category=category).values_list("term", "feature")),
                dict(merges.values_list("feature", "merged_into")),
            )
        terms, merged = self._tables[category]
        key = feature or terms.get(term)
        return key and merged.get(key, key)
