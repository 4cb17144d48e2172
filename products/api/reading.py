"""What anyone may read."""

from datetime import date
from typing import Any, Literal

from django.conf import settings
from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate

from opinions import lines, methods
from products.catalog import search
from products.errors import InputError
from products.models import Product, Site
from products.summaries import build, evidence, exports
from products.summaries.filters import Filters
from products.views import throttle
from products.views.shared import product_or_404

router = Router(tags=["Reading"])
LONGEST_TEXT = 20_000
_ANALYSES_A_REQUEST = 5


class FilterQuery(Schema):
    since: date | None = None
    until: date | None = None
    language: Literal["en", "ar", "ur", "ur-Latn"] | None = None
    source: str | None = None
    verified: bool = False
    weighted: bool = Field(
        False, description="Weigh shares by helpful votes, verified purchase and replies."
    )
    everything: bool = Field(False, description="Count spam and off-topic comments too.")


class EvidenceQuery(FilterQuery):
    kind: Literal["opinion", "text", "win", "switch", "hearsay", "named", "left-out"] = "opinion"
    feature: str | None = None
    value: int | None = Field(
        None, ge=-1, le=5, description="For an opinion: 1, -1 or 0. For a text: its grade."
    )
    other: str | None = Field(
        None, description="The slug of the product that lost, was left or is named."
    )
    page: int = Field(1, ge=1, le=10**7)


class ProductOut(Schema):
    slug: str
    name: str
    category: str = Field(alias="category.slug")
    texts: int = Field(alias="text_count")
    is_sample: bool


class TextIn(Schema):
    text: str = Field(max_length=LONGEST_TEXT)
    product: str | None = Field(None, max_length=200)
    products: list[str] | None = Field(None, max_length=100)
    method: str = methods.DEFAULT_METHOD


@router.get("/products", response=list[ProductOut])
@paginate
def products(request: HttpRequest, q: str = "", category: str = "") -> Any:
    """The most reviewed first, or with `q` the best ten matches."""
    if q:
        found = search.search(Site.get(), q[: search.LONGEST_QUERY])[0]
        return [product for product in found if category in {"", product.category.slug}]
    listed = (
        Product.objects.filter(text_count__gt=0, merged_into=None)
        .select_related("category")
        .order_by("-text_count", "slug")
    )
    return listed.filter(category__slug=category.replace("\x00", "")) if category else listed


@router.get("/products/{slug}")
def summary(request: HttpRequest, slug: str, filters: Query[FilterQuery]) -> dict[str, Any]:
    """One product's summary, in the shape of a comparison."""
    return exports.as_json(build.summary([product_or_404(slug)], Filters.parse(filters.dict())))


@router.get("/compare/{path:slugs}")
def comparison(request: HttpRequest, slugs: str, filters: Query[FilterQuery]) -> dict[str, Any]:
    """Two to four slugs, with slashes between them."""
    wanted = slugs.strip("/").split("/")
    build.check_count(len(wanted))
    return exports.as_json(
        build.comparison(list(map(product_or_404, wanted)), Filters.parse(filters.dict()))
    )


@router.get("/products/{slug}/evidence")
def quotes(request: HttpRequest, slug: str, query: Query[EvidenceQuery]) -> dict[str, Any]:
    """The texts behind a number, ten a page. `count` equals that number."""
    other = product_or_404(query.other).pk if query.other else None
    selection = evidence.Selection.parse(product_or_404(slug).pk, query.dict(), other)
    page = evidence.page(selection.votes(Site.get(), Filters.parse(query.dict())), query.page)
    return {"count": page.count, "items": list(map(_quote, page.quotes))}


def _quote(quote: evidence.Quote) -> dict[str, Any]:
    vote, text = quote.vote, quote.text
    found = {
        "feature": vote.feature,
        "value": vote.value,
        "evidence": [vote.start, vote.end],
        "target": vote.target,
    }
    return {
        "id": text.pk,
        "text": text.whole,
        **found,
        "language": text.language,
        "stars": text.stars,
        "date": text.date,
        "source": text.source,
    }


@router.post("/analyze")
def analyze(request: HttpRequest, given: TextIn) -> dict[str, Any]:
    """The same answer as `tarjih analyze`. Nothing is stored."""
    most = settings.REQUESTS_A_MINUTE // _ANALYSES_A_REQUEST
    if not request.user.is_authenticated and throttle.is_over(request, "analyze", most):
        raise HttpError(429, f"More than {most} analyses in a minute without a token.")
    try:
        return lines.analyze(methods.load(given.method), lines.Request.from_json(given.dict()))
    except ValueError as problem:
        raise InputError(str(problem)) from problem
