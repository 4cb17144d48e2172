from collections.abc import Iterable, Sequence
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.http import content_disposition_header

from products.catalog import names
from products.models import Product
from products.summaries.exports import csv_lines
from products.views.access import View


def product_or_404(slug: str) -> Product:
    if "\x00" not in slug and (product := names.by_slug(slug)):
        return product
    raise Http404


def page_number(request: HttpRequest) -> int:
    given = request.GET.get("page", "")
    return max(1, int(given)) if given.isdecimal() and len(given) < 8 else 1


def csv_download(rows: Iterable[Sequence[Any]], name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return StreamingHttpResponse(csv_lines(rows), "text/csv; charset=utf-8", headers=headers)


def posted(request: HttpRequest, name: str) -> str:
    return request.POST.get(name, "").replace("\x00", "").strip()


def never_cache_fragments(get_response: View) -> View:
    """A part of a page has the page's address, and the Back button must not show it alone."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        patch_vary_headers(response, ["HX-Request"])
        if "HX-Request" in request.headers:
            add_never_cache_headers(response)
        return response

    return middleware
