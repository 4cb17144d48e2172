"""Fetches videos' comments, and refreshes them within the 30 days that the API's terms allow."""

import io
import json
import re
from datetime import timedelta
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from products.counting.identity import writer_hash
from products.errors import InputError
from products.imports import history, loading
from products.imports.options import Options
from products.imports.youtube_api import GoneError, QuotaError, comment_page
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import Chunk, Import, Job, Site, Video

REFRESH_AFTER, DELETE_AFTER = timedelta(days=21), timedelta(days=30)
QUOTA_PAUSE = timedelta(hours=1)


def video_id(link: str) -> str:
    parts = urlsplit(link if "//" in link or "/" not in link else f"https://{link}")
    found = parse_qs(parts.query).get("v", [parts.path.rstrip("/").rpartition("/")[2]])[0]
    is_youtube = re.fullmatch(
        r"(?:(?:www|m|music)\.)?(?:youtube\.com|youtu\.be)|", parts.hostname or ""
    )
    if not is_youtube or not re.fullmatch(r"[\w-]{11}", found, re.ASCII):
        raise InputError(f"“{link[:80]}” is not a link to a YouTube video.")
    return found


@transaction.atomic
def add(links: list[str], products: list[str], category: str) -> list[Job]:
    if not settings.YOUTUBE_API_KEY:
        raise InputError("Set YOUTUBE_API_KEY first.")
    if not Site.get().accepted_youtube_terms:
        raise InputError("Accept YouTube's terms first.")
    if not links or not products:
        raise InputError("Give at least one video and one product.")
    wanted = {"products": products, "category": category}
    return [
        _fetch(Video.objects.update_or_create(video_id=found, defaults=wanted)[0])
        for found in map(video_id, links)
    ]


def _fetch(video: Video) -> Job:
    if not (video.job and video.job.is_active):
        video.job = queue.create(
            f"Fetch the comments of {video}", [(queue.Step.FETCH, {"video": video.pk})]
        )
        video.save(update_fields=["job"])
    return video.job


def refresh_stale() -> None:
    now = timezone.now()
    for video in Video.objects.filter(fetched_at__lt=now - REFRESH_AFTER).filter(
        held__isnull=False, held__undone_at=None
    ):
        if video.fetched_at and video.fetched_at < now - DELETE_AFTER + timedelta(hours=2):
            _hold(
                video,
                None,
                "Its comments were deleted, as they could not be refreshed within 30 days.",
            )
        elif settings.YOUTUBE_API_KEY and not (
            video.job and video.job.created_at > now - timedelta(days=1)
        ):
            _fetch(video)


def run(lease: Lease) -> None:
    """Each page is kept as it comes, so a pause for quota loses nothing."""
    video = Video.objects.get(pk=lease.payload["video"])
    state: dict[str, Any] = {"video": video.pk, "pages": 0, "token": "", "seen": []}
    pages = range(lease.payload.get("pages", 0))
    if all(default_storage.exists(_page_name(lease, page)) for page in pages):
        state |= lease.payload
    try:
        while state["token"] is not None:
            rows, token = comment_page(video.video_id, state["token"])
            default_storage.delete(name := _page_name(lease, state["pages"]))
            default_storage.save(
                name, ContentFile("".join(json.dumps(row) + "\n" for row in _hashed(rows)).encode())
            )
            state |= {
                "pages": state["pages"] + 1,
                "token": None if token in state["seen"] else token,
                "seen": [*state["seen"], token],
            }
            with lease.committing():
                Chunk.objects.filter(pk=lease.chunk.pk).update(payload=state)
    except QuotaError:
        Video.objects.filter(pk=video.pk).update(
            note="Paused: the day's quota is used up. It goes on by itself."
        )
        lease.release(QUOTA_PAUSE, attempts=0)
    except GoneError as error:
        _finish(lease, video, state["pages"], str(error))
    else:
        _finish(lease, video, state["pages"])


def _hashed(rows: list[dict[str, str]]) -> list[dict[str, str | None]]:
    salt = Site.get().salt
    return [
        {**row, "writer": None, "writer hash": writer_hash(salt, row["writer"])} for row in rows
    ]


def _page_name(lease: Lease, page: int) -> str:
    return f"uploads/job-{lease.job_id}-{page}"


def _finish(lease: Lease, video: Video, pages: int, skipped: str = "") -> None:
    names, joined = [_page_name(lease, page) for page in range(pages)], io.BytesIO()
    for name in names:
        with default_storage.open(name) as page:
            joined.write(page.read())
    options = Options(video.products, video.category, "YouTube")
    source = (
        loading.receive(joined, f"YouTube {video}", options)
        if joined.tell() and not skipped
        else None
    )
    with lease.committing(done=True):
        if source:
            loading.start(source)
        _hold(video, source, skipped or ("" if source else "It has no comments."))
    for name in names:
        default_storage.delete(name)


def _hold(video: Video, source: Import | None, note: str) -> None:
    """Undoing the last fetch drops just the comments that the new one no longer has."""
    if video.held and not video.held.undone_at:
        history.undo(video.held, from_reports=True)
    Video.objects.filter(pk=video.pk).update(held=source, note=note, fetched_at=timezone.now())
