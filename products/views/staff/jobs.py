from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from products.jobs import queue
from products.models import Import, Job, Worker
from products.views.access import staff_only
from products.views.shared import page_number


@staff_only
def jobs(request: HttpRequest) -> HttpResponse:
    page = Paginator(Job.objects.order_by("-pk"), 50).get_page(page_number(request))
    return render(
        request, "staff/jobs.html", {"page": page, "workers": Worker.objects.order_by("name")}
    )


@staff_only
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    if action := {"cancel": queue.cancel, "resume": queue.resume}.get(
        request.POST.get("action", "")
    ):
        action(job)
        return redirect(Import.objects.filter(job=job).first() or request.path)
    return render(request, "staff/job.html", {"job": job, "progress": queue.progress(job)})
