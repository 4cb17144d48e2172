from dataclasses import asdict

from django import forms
from django.core.files.storage import default_storage
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from opinions.languages import LANGUAGES
from products.errors import InputError
from products.jobs import queue
from products.models import Category, Job, Product, Report
from products.reports import formats, jobs, snapshot
from products.reports.choices import MOST_OF_A_CATEGORY, MOST_RIVALS, Choices
from products.summaries import labels, wording
from products.summaries.filters import Filters
from products.views.access import reporters_only, signed_in
from products.views.shared import page_number

_MOST_SUGGESTED = 1000


class ReportForm(forms.Form):
    focus = forms.CharField(
        required=False,
        max_length=200,
        label="Our product",
        widget=forms.TextInput({"list": "products"}),
    )
    category = forms.CharField(
        required=False,
        max_length=200,
        label="Or a whole category",
        widget=forms.TextInput({"list": "categories"}),
        help_text=f"Its {MOST_OF_A_CATEGORY} most reviewed products.",
    )
    since = forms.DateField(required=False, label="From", widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}))
    language = forms.ChoiceField(
        required=False,
        label="Only texts in",
        choices=[("", "Any language"), *((code, labels.LANGUAGES[code]) for code in LANGUAGES)],
    )
    source = forms.CharField(required=False, max_length=60, label="Only from the source")
    verified = forms.BooleanField(required=False, label="Verified purchases only")
    written_in = forms.ChoiceField(
        label="Write the report in", choices=[("en", "English"), ("ar", "Arabic"), ("ur", "Urdu")]
    )
    set_name = forms.CharField(required=False, max_length=100, label="Save these choices as")


@reporters_only
def builder(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    saved = user.report_sets.filter(name=request.GET.get("set", "").replace("\x00", "")).first()
    last = Choices(**saved.choices) if saved else Choices()
    initial = last.filters | {
        "focus": "".join(last.products[:1]),
        "category": last.category,
        "written_in": last.language,
        "set_name": saved and saved.name,
    }
    form = ReportForm(request.POST or None, initial=initial)
    rivals = (
        [name.strip().replace("\x00", "") for name in request.POST.getlist("rival") if name.strip()]
        if request.POST
        else last.products[1:]
    )
    if form.is_valid():
        given = form.cleaned_data
        try:
            choices = Choices(
                list(filter(None, (given["focus"], *rivals))),
                given["category"],
                Filters.parse(given).as_query(),
                given["written_in"],
            )
            report = jobs.start(choices, user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if given["set_name"]:
                user.report_sets.update_or_create(
                    name=given["set_name"], defaults={"choices": asdict(choices)}
                )
            return redirect(report)
    context = {
        "form": form,
        "rivals": (rivals + [""] * MOST_RIVALS)[:MOST_RIVALS],
        "sets": user.report_sets.order_by("name"),
        "page": Paginator(jobs.visible_to(user), 20).get_page(page_number(request)),
        "categories": Category.objects.all(),
        "names": Product.objects.filter(text_count__gt=0)
        .order_by("-text_count")
        .values_list("name", flat=True)[:_MOST_SUGGESTED],
    }
    return render(request, "reports/builder.html", context)


@reporters_only
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    report = get_object_or_404(jobs.visible_to(signed_in(request)), pk=pk)
    frozen = snapshot.AS_JSON.validate_python(report.snapshot) if report.snapshot else None
    told = (
        {
            "frozen": frozen,
            "headline": wording.headline(frozen.summary),
            "findings": wording.findings(frozen.summary),
        }
        if frozen
        else {}
    )
    return render(
        request,
        "reports/report.html",
        {
            "report": report,
            "job": report.job,
            "progress": queue.progress(report.job),
            "formats": formats.FORMATS,
            **told,
        },
    )


def file_response(report: Report, extension: str) -> FileResponse:
    name = jobs.file_name(report, extension)
    if (
        extension not in formats.FORMATS
        or report.job.state != Job.State.DONE
        or not default_storage.exists(name)
    ):
        raise Http404
    return FileResponse(
        default_storage.open(name),
        as_attachment=True,
        filename=f"report-{report.pk}-{report.created_at:%Y-%m-%d}.{extension}",
    )


@reporters_only
def download(request: HttpRequest, pk: int, extension: str) -> FileResponse:
    return file_response(get_object_or_404(jobs.visible_to(signed_in(request)), pk=pk), extension)
