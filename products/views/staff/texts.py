from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from products.counting import corrections
from products.imports import erasure
from products.models import Text, Vote
from products.views.access import signed_in, staff_only
from products.views.shared import posted


@staff_only
@require_POST
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    vote = get_object_or_404(Vote, pk=pk)
    feature = None if "remove" in request.POST else posted(request, "feature")
    corrections.correct(
        vote, signed_in(request), feature, {"1": 1, "-1": -1}.get(posted(request, "value"), 0)
    )
    messages.success(request, "Corrected. It shows here as soon as a worker has counted it.")
    return redirect("text", vote.text_id)


@staff_only
@require_POST
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    text = get_object_or_404(Text, pk=pk)
    job = (
        erasure.erase_writer(text.writer)
        if text.writer and "writer" in request.POST
        else erasure.erase_text(text)
    )
    return redirect("job", job.pk)


@staff_only
def export(request: HttpRequest) -> StreamingHttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="corrections.jsonl"'}
    return StreamingHttpResponse(
        corrections.as_json_lines(), "application/jsonl; charset=utf-8", headers=headers
    )
