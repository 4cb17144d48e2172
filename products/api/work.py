"""Imports, jobs and reports."""

from datetime import datetime
from typing import Any, Literal

from django.http import FileResponse, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from products.api.access import REPORTERS, STAFF
from products.api.reading import FilterQuery
from products.imports import history, loading
from products.imports.options import Options
from products.jobs import queue
from products.models import Import, Job, Report
from products.reports import jobs as reports
from products.reports import snapshot
from products.reports.choices import Choices
from products.summaries import exports
from products.summaries.filters import Filters
from products.views.access import signed_in
from products.views.reports import file_response

router = Router(tags=["Work"], auth=STAFF)


class JobOut(Schema):
    id: int
    title: str
    state: str
    error: str
    created_at: datetime
    progress: tuple[int, int]

    @staticmethod
    def resolve_progress(job: Job) -> tuple[int, int]:
        return queue.progress(job)


class ImportOut(Schema):
    id: int
    name: str
    is_dry_run: bool
    undone_at: datetime | None
    counts: dict[str, int]
    job: JobOut | None


class ImportIn(Schema):
    products: list[str] = Field([], description="For rows that name none.")
    category: str = ""
    source: str = ""
    map: list[str] = Field([], description="Each as FIELD=COLUMN.")
    date_order: Literal["", "DMY", "MDY", "YMD"] = ""
    scale: float | None = Field(None, ge=1)
    dry_run: bool = False


class ReportIn(Schema):
    products: list[str] = Field([], description="The focus, then its rivals.")
    category: str = ""
    filters: FilterQuery = FilterQuery.model_construct()
    language: Literal["en", "ar", "ur"] = "en"


class ReportOut(Schema):
    id: int
    title: str
    choices: dict[str, Any]
    job: JobOut


class FrozenReportOut(ReportOut):
    summary: dict[str, Any] | None

    @staticmethod
    def resolve_summary(report: Report) -> dict[str, Any] | None:
        return (
            exports.as_json(snapshot.AS_JSON.validate_python(report.snapshot).summary)
            if report.snapshot
            else None
        )


@router.get("/imports", response=list[ImportOut])
@paginate
def list_imports(request: HttpRequest) -> Any:
    return Import.objects.select_related("job").order_by("-pk")


@router.post("/imports", response={202: ImportOut})
def start_import(request: HttpRequest, file: File[UploadedFile], given: Form[ImportIn]) -> Any:
    options = Options.of(
        given.products, given.category, given.source, given.map, given.date_order, given.scale
    )
    source = loading.receive(file, file.name or "upload", options)
    loading.start(source, given.dry_run, signed_in(request))
    return Status(202, source)


@router.get("/imports/{int:pk}", response=ImportOut)
def get_import(request: HttpRequest, pk: int) -> Import:
    return get_object_or_404(Import, pk=pk)


@router.post("/imports/{int:pk}/undo", response={202: JobOut})
def undo_import(request: HttpRequest, pk: int) -> Any:
    return Status(202, history.undo(get_object_or_404(Import, pk=pk)))


@router.get("/jobs", response=list[JobOut])
@paginate
def list_jobs(request: HttpRequest) -> Any:
    return Job.objects.order_by("-pk")


@router.get("/jobs/{int:pk}", response=JobOut)
def get_job(request: HttpRequest, pk: int) -> Job:
    return get_object_or_404(Job, pk=pk)


@router.post("/jobs/{int:pk}/{action}", response=JobOut)
def control_job(request: HttpRequest, pk: int, action: Literal["cancel", "resume"]) -> Job:
    (queue.cancel if action == "cancel" else queue.resume)(get_object_or_404(Job, pk=pk))
    return Job.objects.get(pk=pk)


@router.get("/reports", response=list[ReportOut], auth=REPORTERS)
@paginate
def list_reports(request: HttpRequest) -> Any:
    return reports.visible_to(signed_in(request))


@router.post("/reports", response={202: ReportOut}, auth=REPORTERS)
def start_report(request: HttpRequest, given: ReportIn) -> Any:
    choices = Choices(
        given.products,
        given.category,
        Filters.parse(given.filters.dict()).as_query(),
        given.language,
    )
    return Status(202, reports.start(choices, signed_in(request)))


@router.get("/reports/{int:pk}", response=FrozenReportOut, auth=REPORTERS)
def get_report(request: HttpRequest, pk: int) -> Report:
    return get_object_or_404(reports.visible_to(signed_in(request)), pk=pk)


@router.get("/reports/{int:pk}/{extension}", auth=REPORTERS)
def report_file(
    request: HttpRequest, pk: int, extension: Literal["pdf", "pptx", "xlsx", "csv"]
) -> FileResponse:
    return file_response(get_report(request, pk), extension)
