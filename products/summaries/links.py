"""Addresses of comparisons and of the quotes behind numbers."""

from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse

from products.summaries.filters import Filters


def comparison(slugs: Iterable[str]) -> str:
    return reverse("compare", args=["/".join(slugs)])


@lru_cache(maxsize=1000)
def _quotes_path(slug: str) -> str:
    return reverse("quotes", args=[slug])


def quotes(slug: str, filters: Filters | None = None, **selection: object) -> str:
    query = (filters.as_query() if filters is not None else {}) | {
        name: v for name, v in selection.items() if v is not None
    }
    return f"{_quotes_path(slug)}?{urlencode(query)}"
