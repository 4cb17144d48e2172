"""Makes a text of a row, with the identity that keeps it from being counted twice."""

import hmac
import re
from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any
from urllib.parse import urlsplit

from opinions.languages.arabic import fold
from products.catalog import names, titles
from products.catalog.shelf import Offer, digest
from products.imports import limits, values
from products.imports.crawl import Row
from products.imports.options import Options
from products.imports.survey import Survey
from products.models import Product
from products.models.catalog import NAME_LENGTH

LONG_TEXT_WORDS = 15
_NOBODY = re.compile(
    r"(?:amazon|kindle|a kindle|daraz|verified) (?:customer|user|buyer)|a google user|anonymous|customer|guest|cliente de amazon|عميل امازون|مجهول|\[deleted\]"
)
_WORD = re.compile(r"[^\W_]+")
_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]")
_NO_PARENT = {"root", "0"}


@dataclass(frozen=True, slots=True)
class Entry:
    """`values` are those of `Text` that the row supplies, but for its listing and thread."""

    identity: str
    offers: tuple[Offer, ...]
    video_id: str
    is_in_thread: bool
    values: dict[str, Any]
    # What an erasure may know it by.
    markers: tuple[str, ...]


def writer_hash(salt: str, name: str) -> str | None:
    name = " ".join(fold(name.lower()).split())
    return (
        None
        if not name or _NOBODY.fullmatch(name)
        else hmac.digest(salt.encode(), name.encode(), "sha256").hex()[:32]
    )


def normalized(body: str) -> list[str]:
    plain = body.lower() if body.isascii() else _MARKS.sub("", fold(body.lower()))
    return _WORD.findall(plain) or ["".join(body.split())]


def words_marker(words: list[str]) -> str:
    return digest("words", *words)


def copy_key(*parts: str) -> int:
    return int.from_bytes(blake2b(" ".join(parts).encode(), digest_size=8).digest(), signed=True)


def _link(cell: str) -> str:
    try:
        return cell if urlsplit(cell).scheme in {"http", "https"} and len(cell) <= 2000 else ""
    except ValueError:
        return ""


def _named(name: str, category: str) -> Offer:
    """--product may give a product's alias, slug or listing id."""
    product = names.exactly(name)
    if not product or Product.objects.filter(key=titles.parse(name).key).exists():
        return Offer(title=name, category=category)
    return Offer(title=product.name, category=category, first_key=product.key)


class Entries:
    """For the rows of one document, in their order."""

    def __init__(self, survey: Survey, options: Options, salt: str) -> None:
        self.survey, self.options, self.salt = survey, options, salt
        self.given = tuple(_named(name, options.category) for name in options.products)
        self.occurrences: Counter[int] = Counter()

    def offers(self, row: Row) -> tuple[Offer, ...]:
        cells = row.cells
        category = self.options.category or cells.get("category", "")
        if "products" in cells:
            return tuple(
                Offer(title=name.strip(), category=category)
                for name in re.split(r"[\n;|]", cells["products"])
                if name.strip()
            )
        shop_id = values.identifier(cells.get("listing", ""))
        title = self.survey.titles.get(shop_id) or cells.get("product", "")
        if len(shop_id) > NAME_LENGTH - 10 or len(title) > 1000:
            raise ValueError("The product's id or title is too long.")
        if not title and self.given and not (shop_id and len(self.given) == 1):
            return self.given
        if not title and not shop_id:
            raise ValueError("It names no product.")
        is_unreliable = row.layout.titles_are_unreliable
        title = (
            title.partition(",,,")[0]
            if is_unreliable
            else title or (self.given[0].title if self.given else "")
        )
        details = (
            cells.get("brand", "")[:100],
            category,
            _link(cells.get("listing_url", "")),
            cells.get("price", "")[:40],
        )
        return (Offer(shop_id, values.prose(title), *details, is_unreliable and bool(shop_id)),)

    def writer(self, row: Row) -> str | None:
        given = row.cells.get("writer_hash", "")
        return (
            given
            if re.fullmatch(r"[\da-f]{32}", given)
            else writer_hash(self.salt, row.cells.get("writer", ""))
        )

    def __call__(self, row: Row) -> Entry:
        """Raises ValueError with the reason to reject the row."""
        if row.fault:
            raise ValueError(row.fault)
        cells, layout = row.cells, row.layout
        supplied = self._words(cells) | {"writer": self.writer(row)}
        offers, video_id = self.offers(row), cells.get("video", "")
        own_id = values.identifier(cells.get("id", ""))
        parent_id = cells.get("parent", "") or (
            own_id.rpartition(".")[0] if layout.parent_is_in_id else ""
        )
        is_reply = bool(parent_id) and parent_id not in _NO_PARENT
        is_in_thread = layout.are_comments or bool(video_id) or len(offers) > 1
        scope = video_id or " ".join(sorted(offer.scope for offer in offers))
        words = normalized(str(supplied["body"]))
        is_long = len(words) >= LONG_TEXT_WORDS
        supplied |= {
            "is_comment": is_in_thread
            or is_reply
            or cells.get("kind", "").lower() in {"comment", "reply"},
            "parent": _by_id(parent_id, scope) if is_reply else None,
            # Shops show one review under each of a product's listings.
            "copy_key": copy_key(*words)
            if is_long
            else supplied["writer"] and copy_key(supplied["writer"], *words),
        }
        identity = (
            _by_id(own_id, scope) if own_id else self._by_content(row, scope, words, supplied)
        )
        supplied |= self._details(row)
        markers = identity, supplied["writer"], words_marker(words) if is_long else None
        return Entry(
            identity, offers, video_id, is_in_thread, supplied, tuple(filter(None, markers))
        )

    def _words(self, cells: dict[str, str]) -> dict[str, Any]:
        title, glued_stars = values.title_and_stars(values.prose(cells.get("title", "")))
        body = (
            values.prose(cells["text"])
            if "text" in cells
            else values.prose(cells.get("html", ""), is_html=True)
        )
        if not body:
            title, body = "", title
        if not body:
            raise ValueError("It has no text.")
        if len(title) + len(body) >= limits.TEXT_CHARACTERS:
            raise ValueError(f"Its text is longer than {limits.TEXT_CHARACTERS:,} characters.")
        rating = cells.get("stars") or glued_stars
        scale = values.rating(cells["best"])[0] if "best" in cells else self.survey.scale
        # Shops make a title of the text's first words where the writer gave none.
        is_echo = body.startswith(title.removesuffix("...").removesuffix("…").strip())
        return {
            "title": None if is_echo else title,
            "body": body,
            "stars": values.stars(rating, scale or 5) if rating else None,
        }

    def _details(self, row: Row) -> dict[str, Any]:
        cells = row.cells
        day, is_estimate = (
            values.day(cells["date"], self.survey.date_order) if "date" in cells else (None, None)
        )
        return {
            "date": day,
            "date_is_estimate": day and (is_estimate or row.layout.dates_are_estimates),
            "verified": values.truth(cells["verified"]) if "verified" in cells else None,
            "helpful": values.votes(cells["helpful"]) if "helpful" in cells else None,
            "source": (self.options.source or cells.get("source") or row.layout.source)[:60]
            or None,
            "url": _link(cells["url"]) or None if "url" in cells else None,
        }

    def _by_content(self, row: Row, scope: str, words: list[str], supplied: dict[str, Any]) -> str:
        if supplied["writer"]:
            return digest("writer", scope, supplied["writer"], *words)
        identity = digest("text", scope, f"{supplied['stars'] or 0:g}", *words)
        if supplied["copy_key"]:
            return identity
        # "Good phone" from 40 people is 40 texts.
        seen = int(identity[:15], 16)
        self.occurrences[seen] += 1
        # Noted in the row, so that it keeps its place if it is rejected and loaded again.
        return digest(identity, row.cells.setdefault("occurrence", str(self.occurrences[seen])))


def _by_id(own_id: str, scope: str) -> str:
    """A short or numeric id is taken to be unique only among its product's texts."""
    return digest("id", "" if len(own_id) >= 10 and not own_id.isdigit() else scope, own_id)
