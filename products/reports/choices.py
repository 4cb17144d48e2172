from dataclasses import dataclass, field

from django.conf import settings

from products.catalog import names
from products.errors import InputError
from products.models import Category, Product
from products.summaries.filters import Filters

MOST_RIVALS = 8
MOST_OF_A_CATEGORY = 20


@dataclass(frozen=True)
class Choices:
    """The first product is the focus. A category adds its most reviewed products as rivals."""

    products: list[str] = field(default_factory=list)
    category: str = ""
    filters: dict[str, str] = field(default_factory=dict)
    language: str = "en"

    def resolve(self) -> tuple[list[Product], Filters]:
        if self.language not in dict(settings.LANGUAGES):
            raise InputError("A report's language is en, ar or ur.")
        if len(self.products) > MOST_RIVALS + 1:
            raise InputError(f"A report takes one product and up to {MOST_RIVALS} rivals.")
        chosen = list(dict.fromkeys(map(names.find, self.products)))
        if self.category:
            if not (category := Category.objects.filter(slug=names.slug_of(self.category)).first()):
                raise InputError(f"There is no category “{self.category}”.")
            listed = category.products.filter(text_count__gt=0, merged_into=None).order_by(
                "-text_count", "slug"
            )
            chosen = list(dict.fromkeys((*chosen, *listed[:MOST_OF_A_CATEGORY])))[
                :MOST_OF_A_CATEGORY
            ]
        if not chosen:
            raise InputError("Choose a product or a category that has reviews.")
        return chosen, Filters.parse(self.filters)
