"""The texts behind a number, and one text whole with its replies."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from opinions.features import FEATURES
from opinions.summary.ballots import COMMENT, FAILED, REVIEW, UNREAD, Kind
from products.models import Product, Site, Text
from products.summaries import build, evidence, labels
from products.summaries.evidence import Selection
from products.summaries.filters import Filters
from products.views.shared import page_number, product_or_404

_MOST_REPLIES = 200


def quotes(request: HttpRequest, slug: str) -> HttpResponse:
    product, site, filters = product_or_404(slug), Site.get(), Filters.parse(request.GET)
    other = product_or_404(request.GET["other"]) if request.GET.get("other") else None
    selection = Selection.parse(product.pk, request.GET, other.pk if other else None)
    has_sides = selection.kind in {Kind.OPINION, Kind.HEARSAY}
    values = (1, -1) if has_sides and selection.value is None else (selection.value,)
    columns = [
        (
            value,
            labels.POLARITIES.get(value or 0) if has_sides else "",
            evidence.page(votes, page_number(request), get_language() or "en"),
        )
        for value in values
        for votes in [replace(selection, value=value).votes(site, filters)]
    ]
    context = {
        "product": product,
        "title": _title(selection, product, other),
        "columns": columns,
        "has_sides": has_sides,
        "is_one_side": has_sides and len(values) == 1,
        "has_samples": product.is_sample,
    }
    return render(
        request, "parts/quotes.html" if "HX-Request" in request.headers else "quotes.html", context
    )


def _title(selection: Selection, product: Product, other: Product | None) -> str:
    key = selection.feature or ""
    feature = labels.feature(key, build.feature_settings({product.category_id})[0].get(key, ""))
    names = {
        "product": labels.isolated(product.name),
        "other": labels.isolated(other.name) if other else _("others"),
    }
    match selection.kind:
        case Kind.WIN:
            heading = _("%(product)s preferred to %(other)s") % names
            return f"{heading}: {feature}" if key else heading
        case Kind.SWITCH:
            return _("Switched from %(other)s to %(product)s") % names
        case Kind.HEARSAY:
            return f"{_('%(product)s in reviews of %(other)s') % names}: {feature}"
        case Kind.NAMED:
            return _("%(other)s in reviews of %(product)s") % names
        case Kind.LEFT_OUT:
            return f"{names['product']}: {labels.REASONS.get(key, _('Left out'))}"
        case Kind.TEXT:
            grades = dict(enumerate(labels.GRADES, 1)) | {
                UNREAD: _("In a language that was not analyzed"),
                FAILED: _("Could not be analyzed"),
            }
            kinds = {REVIEW: _("Reviews"), COMMENT: _("Comments")}
            return f"{names['product']}: {grades.get(selection.value, kinds.get(key, _('Reviews and comments')))}"  # type: ignore[arg-type]
    return f"{names['product']}: {feature}"


def text(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Text.objects.select_related("listing__product"), pk=pk)
    votes = list(
        found.votes.published(Site.get().generation)
        .filter(kind__in=(Kind.OPINION, Kind.WIN))
        .order_by("start")
    )
    products = Product.objects.in_bulk(
        {pk for vote in votes for pk in (vote.product_id, vote.other)}
    )
    marks = [
        ((v.start, v.end), v.target)
        for v in votes
        if v.end - v.start < len(found.whole) or v.target_end
    ]
    subjects = (
        [found.listing.product]
        if found.listing
        else list(Product.objects.filter(listings__threads=found.thread_id).distinct())
    )
    context = {
        "text": found,
        "parts": evidence.marked(found.whole, (0, len(found.whole)), marks),
        "subjects": subjects,
        "has_samples": any(product.is_sample for product in subjects),
        "votes": [
            (v, products[v.product_id], products.get(v.other), labels.POLARITIES[v.value])
            for v in votes
            if v.product_id in products
        ],
        "parent": Text.objects.filter(identity=found.parent or "").first(),
        "replies": Text.objects.filter(parent=found.identity).order_by("date", "pk")[
            :_MOST_REPLIES
        ],
        "features": dict.fromkeys((*FEATURES, *(vote.feature for vote in votes))),
    }
    return render(request, "text.html", context)
