"""The product page and the comparison page, which show the same summary."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from opinions.features import OVERALL
from opinions.summary.preferences import recommend
from opinions.summary.verdicts import LEAST_VOTES
from products import charts
from products.models import Product
from products.summaries import build, exports, labels, links, trend, wording
from products.summaries.filters import Filters
from products.summaries.shapes import FeatureRow, Summary
from products.views.shared import csv_download, product_or_404

_RIVALS = 5
_WEIGHTS = {"1": 1, "2": 2, "3": 4}


def _moved(request: HttpRequest, path: str) -> HttpResponse:
    """Not for good: a merge or a new name can be undone."""
    return redirect(f"{path}?{request.GET.urlencode()}".rstrip("?"))


def product(request: HttpRequest, slug: str) -> HttpResponseBase:
    found = product_or_404(slug)
    if found.slug != slug:
        return _moved(request, found.get_absolute_url())
    summary = build.summary([found], Filters.parse(request.GET))
    if request.GET.get("format") == "csv":
        return csv_download(exports.table(summary), slug)
    context = {
        "product": found,
        "title": found.name,
        "listings": found.listings.order_by("pk")[:50],
        "rivals": _rivals(found, summary),
    }
    return render(request, "product.html", _context(summary) | context)


def compare(request: HttpRequest, slugs: str) -> HttpResponseBase:
    wanted = slugs.split("/")
    build.check_count(len(wanted))
    products = list(dict.fromkeys(map(product_or_404, wanted)))
    if [product.slug for product in products] != wanted:
        return _moved(
            request,
            links.comparison(p.slug for p in products)
            if len(products) > 1
            else products[0].get_absolute_url(),
        )
    summary = build.comparison(products, Filters.parse(request.GET))
    if request.GET.get("format") == "csv":
        return csv_download(exports.table(summary), "-vs-".join(wanted))
    matters = _what_matters(request, summary) | {"summary": summary, "filters": summary.filters}
    if request.headers.get("HX-Target") == "fit":
        return render(request, "parts/fit.html", matters)
    context = {
        "chosen": slugs if len(products) < build.MOST_COMPARED else "",
        "title": labels.versus(p.name for p in products),
    }
    return render(request, "compare.html", _context(summary) | _direct(summary) | matters | context)


def _with_tallies(summary: Summary, rows: list[FeatureRow]) -> list[tuple[FeatureRow, list[Any]]]:
    return [
        (row, [(product, row.by_product[product.slug]) for product in summary.products])
        for row in rows
    ]


def _context(summary: Summary) -> dict[str, Any]:
    needed = min(2, len(summary.products))
    judged = [
        row
        for row in summary.features
        if sum(t.decided >= LEAST_VOTES for t in row.by_product.values()) >= needed
    ]
    thin = [row for row in summary.features if row not in judged]
    lines = trend.lines(summary)
    return {
        "summary": summary,
        "filters": summary.filters,
        "headline": wording.headline(summary),
        "findings": wording.findings(summary),
        "basis": wording.basis(summary),
        "has_samples": any(product.is_sample for product in summary.products),
        "has_failures": any(product.failed for product in summary.products),
        "judged": _with_tallies(summary, judged),
        "thin": _with_tallies(summary, thin),
        "feature_chart": judged and charts.features(summary, judged),
        "grade_chart": any(sum(product.grades) for product in summary.products)
        and charts.grades(summary),
        "grades": [
            (name, [(p, p.grades[grade]) for p in summary.products])
            for grade, name in enumerate(labels.GRADES)
        ],
        "lines": lines,
        "trend_chart": lines and charts.over_time(summary, lines),
        "points": [
            (p, wording.top_points(summary, p, 1), wording.top_points(summary, p, -1))
            for p in summary.products
        ],
        "languages": [code for code in labels.LANGUAGES if code not in {"", "other"}],
        "sources": sorted(
            {summary.filters.source, *(name for p in summary.products for name in p.sources)} - {""}
        ),
        "reasons": [
            (key, name, [(p, p.left_out.get(key, 0)) for p in summary.products])
            for key, name in labels.REASONS.items()
        ],
    }


def _direct(summary: Summary) -> dict[str, Any]:
    named = summary.product
    own_labels = {row.feature: row.own_label for row in summary.features}

    def label(feature: str) -> str:
        return labels.feature(feature, own_labels.get(feature, ""))

    return {
        "wins": [
            (w, named(w.winner), named(w.loser), label(w.feature)) for w in summary.head_to_head
        ],
        "switches": [(s, named(s.left), named(s.joined)) for s in summary.switches],
        "hearsay": [
            (h, named(h.about), named(h.in_reviews_of), label(h.feature)) for h in summary.hearsay
        ],
    }


def _what_matters(request: HttpRequest, summary: Summary) -> dict[str, Any]:
    rows = {row.feature: row for row in summary.features if row.feature != OVERALL}
    chosen = {
        key: request.GET[f"w-{key}"] for key in rows if request.GET.get(f"w-{key}") in _WEIGHTS
    }
    advice = recommend(
        {key: row.by_product for key, row in rows.items()},
        {key: _WEIGHTS[v] for key, v in chosen.items()},
    )
    offered = [
        row
        for key, row in rows.items()
        if key in chosen or all(t.decided >= LEAST_VOTES for t in row.by_product.values())
    ]
    return {
        "weights": [(row, chosen.get(row.feature, "0")) for row in offered],
        "chosen_weights": {f"w-{key}": value for key, value in chosen.items()},
        "fits": [(summary.product(fit.product), fit) for fit in advice.fits],
        "best_fit": advice.leader and summary.product(advice.leader),
        "skipped": advice.skipped
        and labels.listed(wording.label(rows[key]) for key in advice.skipped),
    }


def _rivals(product: Product, summary: Summary) -> list[tuple[Product, int]]:
    """Those that its reviewers name, then the category's most reviewed."""
    named = Counter(summary.products[0].named)
    others = Product.objects.filter(text_count__gt=0, merged_into=None).exclude(pk=product.pk)
    rivals = sorted(others.filter(pk__in=list(named)[:_RIVALS]), key=lambda rival: -named[rival.pk])
    popular = others.filter(category=product.category_id).order_by("-text_count")[:_RIVALS]
    return [(rival, named[rival.pk]) for rival in dict.fromkeys((*rivals, *popular))][:_RIVALS]
