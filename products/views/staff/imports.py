from dataclasses import replace
from itertools import islice
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from products.errors import InputError
from products.imports import crawl, files, history, loading, rejects, samples, values, youtube
from products.imports.layouts import shape_of
from products.imports.options import Options
from products.imports.survey import headers_of
from products.jobs import queue
from products.models import Category, Import, Site, Video
from products.views.access import signed_in, staff_only
from products.views.shared import csv_download, page_number

_ASKED = {
    "text": "Text", "title": "Title", "stars": "Rating", "date": "Date", "product": "Product name", "listing": "Product id",
    "id": "Review id", "writer": "Writer", "parent": "Replies to", "helpful": "Helpful votes", "verified": "Verified",
}  # fmt: skip
_NONE = "-"


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class SubjectForm(forms.Form):
    category = forms.CharField(
        required=False, max_length=200, widget=forms.TextInput({"list": "categories"})
    )
    products = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Only if the file names none. One a line; a video's comments may concern several.",
    )


class UploadForm(SubjectForm):
    file = forms.FileField(
        allow_empty_file=True,
        help_text="CSV, TSV, XLSX, JSON or JSON Lines; plain, gzipped or zipped; up to 2 GB.",
    )
    field_order = ("file",)


class AnswersForm(SubjectForm):
    date_order = forms.ChoiceField(
        required=False,
        choices=[
            ("", "From the column"),
            (values.DAY_FIRST, "Day first"),
            (values.MONTH_FIRST, "Month first"),
            (values.YEAR_FIRST, "Year first"),
        ],
    )
    scale = forms.FloatField(
        required=False,
        min_value=1,
        label="Best possible rating",
        help_text="Leave empty to settle it from the column.",
    )


@staff_only
def imports(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        given = form.cleaned_data
        source = loading.receive(
            given["file"], given["file"].name, Options(_lines(given["products"]), given["category"])
        )
        loading.start(source, "dry_run" in request.POST, signed_in(request))
        return redirect(source)
    context = {
        "form": form,
        "categories": Category.objects.all(),
        "page": Paginator(Import.objects.select_related("job").order_by("-pk"), 30).get_page(
            page_number(request)
        ),
        "has_samples": Import.objects.filter(is_sample=True, undone_at=None).exists(),
    }
    return render(request, "staff/imports.html", context)


@staff_only
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Import.objects.select_related("job"), pk=pk)
    job, options = source.job, Options(**source.options)
    is_open = bool(
        job and source.file and not job.is_active and (source.is_dry_run or source.total is None)
    )
    initial = options.as_json() | {"products": "\n".join(options.products)}
    form = AnswersForm(request.POST or None, initial=initial)
    if is_open and form.is_valid():
        given = form.cleaned_data
        columns = {
            name: "" if header == _NONE else header
            for name in _ASKED
            if (header := request.POST.get(f"column-{name}"))
        }
        answers: dict[str, Any] = {"products": _lines(given["products"]), "columns": columns}
        source.options = replace(options, **(given | answers)).as_json()
        loading.start(source, "dry_run" in request.POST, signed_in(request))
        return redirect(source)
    context: dict[str, Any] = {
        "source": source,
        "job": job,
        "progress": job and queue.progress(job),
        "rejects": source.rejects.order_by("pk")[:20],
    }
    if "HX-Request" in request.headers and job and job.is_active:
        return render(request, "staff/import_progress.html", context)
    response = render(
        request,
        "staff/import.html",
        context | (_preview(source, options) | {"form": form} if is_open else {}),
    )
    response["HX-Refresh"] = "true"
    return response


def _preview(source: Import, options: Options) -> dict[str, Any]:
    with source.file.open("rb") as file:
        records = list(islice(crawl.records(files.documents(file.file)[0], {}), 5))
    headers = headers_of(records)[:80]
    rows = [dict(zip(record.headers, record.cells, strict=True)) for record in records]
    found = shape_of(headers).fields
    return {
        "headers": headers,
        "rows": [[values.string(row.get(header))[:80] for header in headers] for row in rows],
        "fields": [
            (
                name,
                label,
                found.get(name, ("nothing",))[0],
                options.columns.get(name, "") or _NONE * (name in options.columns),
            )
            for name, label in _ASKED.items()
        ],
    }


@staff_only
def rejects_file(request: HttpRequest, pk: int) -> HttpResponseBase:
    return csv_download(rejects.table(get_object_or_404(Import, pk=pk)), f"rejects-{pk}")


@staff_only
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect("job", history.undo(get_object_or_404(Import, pk=pk)).pk)


@staff_only
@require_POST
def remove_samples(request: HttpRequest) -> HttpResponse:
    jobs = samples.remove()
    return redirect("job", jobs[-1].pk) if jobs else redirect("home")


class VideoForm(SubjectForm):
    links = forms.CharField(
        max_length=20_000, widget=forms.Textarea({"rows": 3}), help_text="One video a line."
    )
    products = forms.CharField(
        max_length=2000, widget=forms.Textarea({"rows": 2}), help_text="One a line."
    )
    field_order = ("links", "products")


@staff_only
def videos(request: HttpRequest) -> HttpResponse:
    form = VideoForm(request.POST or None)
    if form.is_valid():
        if "accept" in request.POST:
            Site.objects.filter(pk=Site.get().pk).update(accepted_youtube_terms=True)
        try:
            youtube.add(
                _lines(form.cleaned_data["links"]),
                _lines(form.cleaned_data["products"]),
                form.cleaned_data["category"],
            )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The comments are being fetched.")
            return redirect("videos")
    context = {
        "form": form,
        "site": Site.get(),
        "has_key": bool(settings.YOUTUBE_API_KEY),
        "videos": Video.objects.select_related("job", "held").order_by("-pk")[:200],
    }
    return render(request, "staff/videos.html", context)
