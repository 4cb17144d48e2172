from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from opinions.findings import POLARITIES
from opinions.languages import LANGUAGES
from opinions.methods import DEFAULT_METHOD
from products import charts
from products.analysis import choice, scoring
from products.models import Job, Site
from products.summaries.labels import percent
from products.views.access import staff_only
from products.views.shared import posted


def _scored(score: dict[str, Any]) -> dict[str, Any]:
    confusion = score["confusion"]
    shares = [[count / sum(row) if sum(row) else None for count in row] for row in confusion]
    recalls = [row[index] for index, row in enumerate(shares[:2]) if row[index] is not None]
    total = sum(map(sum, confusion))
    columns, rows = (
        [f"read {name}" for name in POLARITIES],
        ["4 or 5 stars", "1 or 2 stars", "3 stars"],
    )
    return score | {
        "total": total,
        "accuracy": sum(confusion[index][index] for index in range(3)) / total,
        "balanced": sum(recalls) / 2 if len(recalls) == 2 else None,  # type: ignore[arg-type]
        "rows": zip(rows, confusion, strict=True),
        "chart": charts.heat_map(
            columns,
            rows,
            shares,
            [list(map(str, row)) for row in confusion],
            colorscale=charts.BLUES,
        ),
    }


@staff_only
def methods(request: HttpRequest) -> HttpResponse:
    if "score" in request.POST:
        scoring.start()
    elif "word" in request.POST:
        choice.add_urdu_word(
            posted(request, "word"), {"1": 1, "-1": -1}.get(posted(request, "sign"), 0)
        )
    elif request.method == "POST" and choice.choose(
        {code: posted(request, code) for code in LANGUAGES}
    ):
        messages.success(
            request,
            "The texts are being analyzed again. Shoppers see the old results until the new ones are whole.",
        )
    if request.method == "POST":
        return redirect("methods")
    site, job = Site.get(), Job.objects.filter(title=scoring.TITLE).last()
    result = (job and job.result) or {}
    domains = result.get("domains")
    context = {
        "job": job,
        "site": site,
        "languages": [
            (code, choice.choices(code), site.methods.get(code, DEFAULT_METHOD))
            for code in LANGUAGES
        ],
        "scores": list(map(_scored, result.get("scores", ()))),
        "unknown": [
            (word, count)
            for word, count in result.get("unknown", ())
            if word not in site.urdu_words
        ],
        "domains": domains and list(zip(domains["names"], domains["matrix"], strict=True)),
        "domain_chart": domains
        and charts.heat_map(
            domains["names"],
            domains["names"],
            domains["matrix"],
            [list(map(percent, row)) for row in domains["matrix"]],
        ),
    }
    response = render(request, "staff/methods.html", context)
    if "HX-Request" in request.headers and not (job and job.is_active):
        response["HX-Refresh"] = "true"
    return response
