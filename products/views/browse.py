"""Finding products: the home page, search, categories and the sitemap."""

from django.core.paginator import Paginator
from django.db.models import Count, F, Q, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from products import charts
from products.catalog import search
from products.models import Category, Product, Site
from products.summaries import category as categories
from products.summaries import links
from products.summaries.build import MOST_COMPARED, check_count
from products.views.shared import page_number, product_or_404

_SHOWN_A_CATEGORY = 6
_MOST_CATEGORIES = 30
_MOST_IN_SITEMAP = 45_000
_LISTED = Q(text_count__gt=0, merged_into=None)


def home(request: HttpRequest) -> HttpResponse:
    place = Window(RowNumber(), partition_by=F("category"), order_by=("-text_count", "slug"))
    products = Product.objects.filter(_LISTED)
    sizes = dict(
        products.values_list("category")
        .annotate(size=Count("pk"))
        .order_by("-size")[:_MOST_CATEGORIES]
    )
    top = (
        products.filter(category__in=sizes)
        .annotate(place=place)
        .filter(place__lte=_SHOWN_A_CATEGORY)
    )
    shelves: dict[Category, list[Product]] = {}
    for product in top.select_related("category").order_by("category__name", "place"):
        shelves.setdefault(product.category, []).append(product)
    context = {
        "shelves": [(category, shown, sizes[category.pk]) for category, shown in shelves.items()],
        "has_samples": products.filter(is_sample=True).exists(),
    }
    return render(request, "home.html", context)


def results(request: HttpRequest) -> HttpResponse:
    """`with` holds the slugs of products already chosen, which a result joins."""
    site, query = Site.get(), request.GET.get("q", "")
    chosen = [
        product_or_404(slug).slug
        for slug in request.GET.get("with", "").split("/")[: MOST_COMPARED - 1]
        if slug
    ]
    sides = [
        (side, *search.search(site, side))
        for side in search.sides(query)[: MOST_COMPARED - len(chosen)]
    ]
    best = list(dict.fromkeys(found[0].slug for _, found, _ in sides if found))
    slugs = list(dict.fromkeys(chosen + best))
    target = links.comparison(slugs) if len(slugs) > 1 and len(best) == len(sides) else ""
    is_typing = "HX-Request" in request.headers
    if not is_typing and sides and all(is_sure for _, _, is_sure in sides):
        return redirect(target or sides[0][1][0])

    def url(side: int, product: Product) -> str:
        others = [
            found[0].slug for index, (_, found, _) in enumerate(sides) if found and index != side
        ]
        together = list(dict.fromkeys([*chosen, *others[:side], product.slug, *others[side:]]))
        return links.comparison(together) if len(together) > 1 else product.get_absolute_url()

    groups = [
        (side, [(product, url(index, product)) for product in found])
        for index, (side, found, _) in enumerate(sides)
    ]
    context = {
        "query": query,
        "groups": groups,
        "target": target if len(sides) > 1 else "",
        "best": [f[0] for _, f, _ in sides if f],
    }
    return render(
        request,
        "parts/results.html" if is_typing else "search.html",
        context | {"chosen": "/".join(chosen)},
    )


def category(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Category, slug=slug.replace("\x00", ""))
    summary = categories.summarize(found)
    everything = Paginator(
        found.products.filter(_LISTED).order_by("-text_count", "slug"), categories.MOST_RANKED
    )
    context = {
        "category": found,
        "summary": summary,
        "chart": charts.category(summary),
        "page": everything.get_page(page_number(request)),
        "has_samples": any(product.is_sample for product in summary.products),
    }
    return render(request, "category.html", context)


def pick(request: HttpRequest) -> HttpResponse:
    """Where a form of ticked products lands."""
    slugs = [
        product_or_404(slug).slug for slug in request.GET.getlist("product")[: MOST_COMPARED + 1]
    ]
    check_count(len(slugs))
    return redirect(links.comparison(slugs))


def sitemap(request: HttpRequest) -> HttpResponse:
    products = Product.objects.filter(_LISTED).order_by("-text_count")[:_MOST_IN_SITEMAP]
    pages: list[Category | Product] = [
        *Category.objects.filter(products__text_count__gt=0).distinct(),
        *products,
    ]
    paths = ["/", *(page.get_absolute_url() for page in pages)]
    return render(
        request, "sitemap.xml", {"urls": map(request.build_absolute_uri, paths)}, "application/xml"
    )
