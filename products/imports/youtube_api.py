"""The two calls of the YouTube Data API that Tarjih makes. The key is in the URL, so no error names one."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

from django.conf import settings

from products.errors import InputError

_GONE = {
    "commentsDisabled": "Skipped: its comments are turned off.",
    "videoNotFound": "Skipped: YouTube has no such video.",
}
_QUOTA = {"quotaExceeded", "dailyLimitExceeded", "rateLimitExceeded"}


class QuotaError(Exception):
    pass


class GoneError(Exception):
    pass


def _get(resource: str, **query: str) -> dict[str, Any]:
    given = {name: value for name, value in query.items() if value}
    fixed = {"maxResults": 100, "textFormat": "plainText", "key": settings.YOUTUBE_API_KEY}
    try:
        with urlopen(  # noqa: S310
            f"{settings.YOUTUBE_API_URL}/{resource}?{urlencode(given | fixed)}", timeout=30
        ) as response:
            return dict(json.load(response))
    except HTTPError as error:
        reason = _reason(error)
        if reason == "commentNotFound":
            return {}
        if reason in _QUOTA:
            raise QuotaError from None
        if reason in _GONE:
            raise GoneError(_GONE[reason]) from None
        raise InputError(f"YouTube refused the request ({error.code} {reason}).") from None
    except (OSError, ValueError) as error:
        raise InputError(f"YouTube could not be reached ({type(error).__name__}).") from None


def _reason(error: HTTPError) -> str:
    try:
        return str(json.load(error)["error"]["errors"][0]["reason"])
    except (ValueError, LookupError, TypeError):
        return "for no stated reason"


def _row(comment: dict[str, Any], video_id: str) -> dict[str, str]:
    snippet = comment["snippet"]
    return {
        "id": comment["id"],
        "video id": video_id,
        "parent id": snippet.get("parentId", ""),
        "text": snippet.get("textOriginal") or snippet.get("textDisplay", ""),
        "likes": str(snippet.get("likeCount", 0)),
        "date": snippet.get("publishedAt", ""),
        "writer": snippet.get("authorChannelId", {}).get("value", ""),
    }


def _all_replies(parent_id: str) -> Iterator[dict[str, Any]]:
    seen, token = set(), ""
    while token not in seen:
        seen.add(token)
        page = _get("comments", part="snippet", parentId=parent_id, pageToken=token)
        yield from page.get("items", [])
        token = page.get("nextPageToken", "")


def comment_page(video_id: str, token: str) -> tuple[list[dict[str, str]], str | None]:
    """One page of threads with all their replies, and the next page's token."""
    page = _get("commentThreads", part="snippet,replies", videoId=video_id, pageToken=token)
    comments = []
    for thread in page.get("items", []):
        top, replies = (
            thread["snippet"]["topLevelComment"],
            thread.get("replies", {}).get("comments", []),
        )
        is_partial = thread["snippet"].get("totalReplyCount", 0) > len(replies)
        comments += [top, *(_all_replies(top["id"]) if is_partial else replies)]
    return [_row(comment, video_id) for comment in comments], page.get("nextPageToken") or None
