"""Against a local stand-in that answers as the YouTube Data API's documentation says."""

import json
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from products.errors import InputError
from products.imports import youtube
from products.models import Chunk, Job, Report, Site, Text, Video
from products.reports import jobs
from products.reports.choices import Choices
from tests.products.helpers import work

VIDEO, KEY = "abcdefghijk", "secret-key-123"


def comment(own, parent=None):
    snippet = {
        "textDisplay": f"The battery is great {own}",
        "likeCount": 1,
        "publishedAt": "2026-01-01T00:00:00Z",
        "authorChannelId": {"value": "channel"},
    }
    return {"id": own, "snippet": snippet | ({"parentId": parent} if parent else {})}


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        url, state = urlsplit(self.path), self.server.state
        query = dict(parse_qsl(url.query))
        state["quota"] -= 1
        reason = state["refusal"] or ("quotaExceeded" if state["quota"] < 0 else "")
        if url.path == "/commentThreads":
            items = [self.thread(own, replies) for own, replies in state["threads"].items()]
        else:
            items = [comment(own, query["parentId"]) for own in state["threads"][query["parentId"]]]
        start, size = int(query.get("pageToken", 0)), int(query.get("maxResults", 20))
        # The last page's token leads back to itself, as has been seen to happen.
        token = (
            {"nextPageToken": str(min(start + size, len(items) // size * size))}
            if len(items) > size
            else {}
        )
        body = (
            {"error": {"errors": [{"reason": reason}]}}
            if reason
            else {"items": items[start : start + size], **token}
        )
        self.send_response(403 if reason else 200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    @staticmethod
    def thread(own, replies):
        return {
            "id": own,
            "snippet": {"topLevelComment": comment(own), "totalReplyCount": len(replies)},
            "replies": {"comments": [comment(r, own) for r in replies[:5]]},
        }

    def log_message(self, *_):
        pass


@pytest.fixture
def api(settings):
    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.state = {
        "quota": 100,
        "refusal": "",
        "threads": {f"t{n}": [] for n in range(120)} | {"t0": [f"r{n}" for n in range(130)]},
    }
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    settings.YOUTUBE_API_KEY, settings.YOUTUBE_API_URL = (
        KEY,
        f"http://127.0.0.1:{server.server_port}",
    )
    Site.objects.create(pk=1, accepted_youtube_terms=True)
    yield server.state
    server.shutdown()
    server.server_close()


def fetch():
    youtube.add([f"https://www.youtube.com/watch?v={VIDEO}&t=3"], ["Pixel 8"], "Phones")
    work()


def age(days):
    Video.objects.update(fetched_at=timezone.now() - timedelta(days))
    Job.objects.update(created_at=timezone.now() - timedelta(days))
    youtube.refresh_stale()
    work()


def test_all_threads_and_replies_are_fetched(api):
    fetch()
    assert (
        Text.objects.count(),
        Text.objects.exclude(parent=None).count(),
        Text.objects.filter(writer=None).count(),
    ) == (250, 130, 0)


def test_it_pauses_on_quota_and_goes_on(api):
    api["quota"] = 3
    fetch()
    assert (Text.objects.count(), Job.objects.get().is_active, Video.objects.get().note[:6]) == (
        0,
        True,
        "Paused",
    )
    api["quota"] = 1
    Chunk.objects.update(free_at=timezone.now())
    work()
    assert Text.objects.count() == 250


def test_a_video_with_comments_off_is_skipped(api):
    api["refusal"] = "commentsDisabled"
    fetch()
    assert (Job.objects.get().state, "turned off" in Video.objects.get().note) == ("done", True)


def test_no_error_holds_the_key(api, caplog):
    api["refusal"] = "keyInvalid"
    fetch()
    assert "keyInvalid" in Job.objects.get().error
    assert KEY not in Job.objects.get().error + caplog.text


def test_a_refresh_drops_what_youtube_no_longer_has(api):
    fetch()
    kept = Text.objects.get(body__endswith=" t1").pk
    api["threads"] = {"t1": ["new"]}
    age(22)
    assert (Text.objects.count(), Text.objects.filter(pk=kept).exists()) == (2, True)


def test_what_cannot_be_refreshed_in_thirty_days_is_deleted_from_reports_too(api, marketer):
    fetch()
    report = jobs.start(Choices(["Pixel 8"]), marketer)
    work()
    assert Report.objects.get().snapshot["quotes"]
    age(30)
    assert (Text.objects.count(), Report.objects.get().snapshot["quotes"]) == (0, [])
    assert not default_storage.open(jobs.file_name(report, "jsonl")).read()


def test_a_fetch_whose_pages_were_cleared_away_starts_again(api):
    api["quota"] = 3
    fetch()
    for name in default_storage.listdir("uploads")[1]:
        default_storage.delete(f"uploads/{name}")
    api["quota"] = 100
    Chunk.objects.update(free_at=timezone.now())
    work()
    assert Text.objects.count() == 250


def test_the_terms_come_before_the_first_fetch(api, staff):
    Site.objects.update(accepted_youtube_terms=False)
    assert "within 30 days" in staff.get("/staff/youtube/").text
    with pytest.raises(InputError, match="terms"):
        fetch()
    assert (
        "is not a link"
        in staff.post(
            "/staff/youtube/",
            {"accept": "on", "links": "https://example.com/x", "products": "Pixel 8"},
        ).text
    )
