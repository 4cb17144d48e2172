from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from opinions.summary.ballots import Kind
from products.catalog import editing, names, suggestions
from products.errors import InputError
from products.models import CatalogChange, Category, Distinction, Product, Total
from products.views.access import staff_only
from products.views.shared import posted, product_or_404

_DONE = "Done. The counts follow as soon as a worker has been through the texts."


@staff_only
def overview(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        first, second = (product_or_404(posted(request, name)) for name in ("product", "into"))
        if "merge" in request.POST:
            editing.merge(first, second)
            messages.success(request, _DONE)
        else:
            Distinction.objects.get_or_create(first=first, second=second)
        return redirect("catalog")
    context = {
        "suggestions": suggestions.suggestions(),
        "changes": CatalogChange.objects.order_by("-pk")[:50],
        "categories": Category.objects.all(),
    }
    return render(request, "staff/catalog.html", context)


@staff_only
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    editing.undo(get_object_or_404(CatalogChange, pk=pk))
    messages.success(request, _DONE)
    return redirect("catalog")


def _edit(request: HttpRequest, product: Product) -> None:
    value = posted(request, "value")
    match request.POST.get("action"):
        case "rename":
            editing.rename(product, value)
        case "alias":
            editing.add_alias(product, value)
        case "move":
            editing.move(product, value)
        case "merge":
            editing.merge(product, names.find(value))
        case "split":
            editing.split(
                get_object_or_404(product.listings, key=posted(request, "listing")), value
            )
        case _:
            raise InputError("Choose what to change.")


@staff_only
def product(request: HttpRequest, slug: str) -> HttpResponse:
    found = product_or_404(slug)
    if request.method == "POST":
        try:
            _edit(request, found)
        except InputError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _DONE)
        return redirect("edit-product", product_or_404(slug).slug)
    return render(
        request, "staff/product.html", {"product": found, "categories": Category.objects.all()}
    )


@staff_only
def features(request: HttpRequest, slug: str) -> HttpResponse:
    category = get_object_or_404(Category, slug=slug.replace("\x00", ""))
    settings = {setting.feature: setting for setting in category.feature_settings.all()}
    counted = Total.objects.filter(product__category=category, kind=Kind.OPINION, count__gt=0)
    keys = sorted({*counted.values_list("feature", flat=True), *settings})
    if request.method == "POST":
        feature, into = posted(request, "feature"), posted(request, "merged_into")
        if feature not in keys or into not in {"", *keys}:
            raise InputError("The category has no such feature.")
        editing.edit_feature(
            category, feature, posted(request, "label"), into, "is_hidden" in request.POST
        )
        messages.success(request, _DONE)
        return redirect(request.path)
    return render(
        request,
        "staff/features.html",
        {"category": category, "keys": keys, "rows": [(key, settings.get(key)) for key in keys]},
    )
