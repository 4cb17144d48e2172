"""Makes texts of rows, each with the identity that keeps it from being counted twice."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import date
from functools import cached_property, lru_cache, partial
from itertools import compress, repeat
from typing import Any
from urllib.parse import urlsplit

from products.catalog import names, shop_ids, titles
from products.catalog.offers import Offer, Subject, digest
from products.counting import identity
from products.imports import limits, values
from products.imports.blocks import Block
from products.imports.layouts import PRODUCT_FIELDS, Layout
from products.imports.options import Options
from products.imports.survey import Survey
from products.imports.tally import Tally
from products.models import Product, Text
from products.models.catalog import NAME_LENGTH

# Columns of equal length, under the names of `Text`'s fields.
Columns = dict[str, list[Any]]
_SUBJECT_FIELDS = (*PRODUCT_FIELDS, "products", "video")
_REMEMBERED, _COMPARED_TEXTS = 10_000, 20
_NO_PARENT = {"", "root", "0"}
_NO_SUBJECT = Subject((), "", False, "")
_BRAND_LINK = re.compile(r"^(?:Visit the|Brand:) (.+?)(?: Store)?$")
_HASH = re.compile(r"[\da-f]{32}")


def where(columns: Columns, keep: list[bool]) -> Columns:
    return columns if all(keep) else {k: list(compress(v, keep)) for k, v in columns.items()}


def _link(cell: str) -> str | None:
    try:
        return cell if urlsplit(cell).scheme in {"http", "https"} and len(cell) <= 2000 else None
    except ValueError:
        return None


def _named(name: str, category: str) -> Offer:
    """--product may give a product's alias, slug or listing id."""
    product = names.exactly(name)
    key = titles.parse(name).key
    if not product or any(p.current == product for p in Product.objects.filter(key=key)):
        return Offer(title=name, category=category)
    return Offer(title=product.name, category=category, first_key=product.key)


def _words(title: str, text: str, html: str) -> tuple[str | None, str, str]:
    """The title, the body, and any stars that were glued to the title."""
    title, stars = values.title_and_stars(values.prose(title)) if title else ("", "")
    body = values.prose(text) if text else values.prose(html, is_html=True)
    if not body:
        title, body = "", title
    if not body:
        raise ValueError("It has no text.")
    if len(title) + len(body) >= limits.TEXT_CHARACTERS:
        raise ValueError(f"Its text is longer than {limits.TEXT_CHARACTERS:,} characters.")
    # Shops make a title of the text's first words where the writer gave none.
    is_echo = not title or body.startswith(title.removesuffix("...").removesuffix("…").strip())
    return None if is_echo else title, body, stars


def _optional(block: Block, field: str, parse: Callable[[str], Any]) -> list[Any]:
    """None for an empty cell. Equal cells are parsed once."""
    if field not in block:
        return [None] * len(block)
    return block.read(lru_cache(None)(lambda cell: parse(cell) if cell else None), block[field])


class Entries:
    """For the blocks of one document, in their order."""

    def __init__(self, survey: Survey, options: Options, salt: str) -> None:
        self.survey, self.options, self.salt = survey, options, salt
        self.given = tuple(_named(name, options.category) for name in options.products)
        self.occurrences = Tally()
        self._other_ids = shop_ids.others(survey.sure_titles, self._shares_reviews)
        self._titles = {self._other_ids.get(pair, pair[0]): pair[1] for pair in survey.titles[::-1]}
        self._stars = lru_cache(_REMEMBERED)(self._read_stars)
        self._day = lru_cache(_REMEMBERED)(self._read_day)
        self._subject_readers: dict[tuple[Layout, tuple[str, ...]], Callable[..., Subject]] = {}

    @cached_property
    def _first_texts(self) -> dict[tuple[str, ...], list[str]]:
        texts: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for block in self.survey.blocks:
            for *pair, text in zip(block["listing"], block["product"], block["text"], strict=True):
                if text.count(" ") > 2 and len(own := texts[tuple(pair)]) < _COMPARED_TEXTS:
                    own.append(digest(values.prose(text)))
        return texts

    def _shares_reviews(self, shop_id: str, title: str, stored_id: str) -> bool:
        """A listing that has these rows' reviews is theirs, whatever it is called now."""
        bodies = Text.objects.filter(listing__key=f"id:{stored_id}").values_list("body", flat=True)
        return not set(self._first_texts[shop_id, title]).isdisjoint(map(digest, bodies.iterator()))

    def __call__(self, block: Block) -> Columns:
        """Of the rows that can be read. The others get their faults in the block."""
        said = block.read(
            _words, block["title"], block["text"], block["html"], blank=(None, "", "")
        )
        heads, bodies, glued = map(list, zip(*said, strict=True))
        entries: Columns = {
            "number": list(block.numbers),
            "title": heads,
            "body": bodies,
            "words": list(map(identity.words_of, bodies)),
            "stars": block.read(self._stars, block["stars"], glued, block["best"]),
            "writer": self.writers(block),
            "subject": self.subjects(block),
        }
        entries["copy_key"] = list(map(identity.copy_key, entries["words"], entries["writer"]))
        ids = block.read(values.identifier, block["id"], blank="")
        entries["identity"] = self._identities(block, ids, entries)
        entries |= self._threading(block, ids, entries["subject"]) | self._details(block)
        return where(entries, [at not in block.faults for at in range(len(block))])

    def writers(self, block: Block) -> list[str | None]:
        hashes = _optional(block, "writer", partial(identity.writer_hash, self.salt))
        for at, given in enumerate(block.columns.get("writer_hash", ())):
            if _HASH.fullmatch(given):
                hashes[at] = given
        return hashes

    def subjects(self, block: Block) -> list[Subject]:
        fields = tuple(field for field in _SUBJECT_FIELDS if field in block) or ("product",)
        if (key := (block.layout, fields)) not in self._subject_readers:
            self._subject_readers[key] = lru_cache(_REMEMBERED)(partial(self._subject, *key))
        return block.read(
            self._subject_readers[key], *(block[f] for f in fields), blank=_NO_SUBJECT
        )

    def _subject(self, layout: Layout, fields: tuple[str, ...], *row: str) -> Subject:
        cells = {field: cell for field, cell in zip(fields, row, strict=True) if cell}
        offers, video_id = self._offers(layout, cells), cells.get("video", "")
        return Subject(
            offers,
            video_id,
            layout.are_comments or bool(video_id) or len(offers) > 1,
            video_id or " ".join(sorted(offer.scope for offer in offers)),
        )

    def _offers(self, layout: Layout, cells: dict[str, str]) -> tuple[Offer, ...]:
        category = self.options.category or cells.get("category", "")
        listed = filter(None, map(str.strip, re.split(r"[\n;|]", cells.get("products", ""))))
        if offers := tuple(Offer(title=name, category=category) for name in listed):
            return offers
        shop_id = values.identifier(cells.get("listing", ""))
        shop_id = self._other_ids.get((shop_id, cells.get("product", "")), shop_id)
        title = self._titles.get(shop_id) or cells.get("product", "")
        if len(shop_id) > NAME_LENGTH - 10 or len(title) > 1000:
            raise ValueError("The product's id or title is too long.")
        if not title and self.given and not (shop_id and len(self.given) == 1):
            return self.given
        if not title and not shop_id:
            raise ValueError("It names no product.")
        is_unreliable = layout.titles_are_unreliable
        title = title.partition(",,,")[0] if is_unreliable else title
        details = (
            _BRAND_LINK.sub(r"\1", cells.get("brand", ""))[:100],
            category,
            _link(cells.get("listing_url", "")) or "",
            cells.get("price", "")[:40],
        )
        if not title and self.given:
            return (Offer(shop_id, self.given[0].title, *details, False, self.given[0].first_key),)
        return (Offer(shop_id, values.prose(title), *details, is_unreliable and bool(shop_id)),)

    def _read_stars(self, cell: str, glued: str, best: str) -> float | None:
        scale = values.rating(best)[0] if best else self.survey.scale
        return values.stars(cell or glued, scale or 5) if cell or glued else None

    def _read_day(self, cell: str) -> tuple[date | None, bool | None]:
        return values.day(cell, self.survey.date_order) if cell else (None, None)

    def _identities(self, block: Block, ids: list[str], entries: Columns) -> list[str]:
        scopes = [subject.scope for subject in entries["subject"]]
        if all(ids):
            return list(map(identity.by_id, ids, scopes))
        contents = zip(entries["words"], scopes, entries["writer"], entries["stars"], strict=True)
        found = [
            identity.by_id(own, content[1]) if own else identity.by_content(*content)
            for own, content in zip(ids, contents, strict=True)
        ]
        # "Good phone" from 40 people is 40 texts.
        short = [
            at
            for at, key in enumerate(entries["copy_key"])
            if key is None and not ids[at] and at not in block.faults
        ]
        # Noted in the row, so that it keeps its place if it is rejected and loaded again.
        noted = block.columns["occurrence"] = block["occurrence"]
        for at, before in zip(
            short, self.occurrences.add([found[at] for at in short]), strict=True
        ):
            noted[at] = noted[at] or str(before + 1)
            found[at] = digest(found[at], noted[at])
        return found

    @staticmethod
    def _threading(block: Block, ids: list[str], subjects: list[Subject]) -> Columns:
        parents = block["parent"]
        if block.layout.parent_is_in_id:
            parents = [p or own.rpartition(".")[0] for p, own in zip(parents, ids, strict=True)]
            block.columns["parent"] = parents  # For the rejects file.
        kinds = _optional(block, "kind", lambda kind: kind.lower() in {"comment", "reply"})
        return {
            "parent": [
                None if parent in _NO_PARENT else identity.by_id(parent, subject.scope)
                for parent, subject in zip(parents, subjects, strict=True)
            ],
            "is_comment": [
                kind or subject.is_in_thread or parent not in _NO_PARENT
                for kind, subject, parent in zip(kinds, subjects, parents, strict=True)
            ],
        }

    def _details(self, block: Block) -> Columns:
        cells = values.without_times(block["date"])
        days, estimates = map(
            list, zip(*block.read(self._day, cells, blank=(None, None)), strict=True)
        )
        if block.layout.dates_are_estimates:
            estimates = [day and True for day in days]
        chosen, usual = self.options.source[:60], block.layout.source or None
        return {
            "date": days,
            "date_is_estimate": estimates,
            "verified": _optional(block, "verified", values.truth),
            "helpful": _optional(block, "helpful", values.votes),
            "source": [cell[:60] or usual for cell in block["source"]]
            if "source" in block and not chosen
            else list(repeat(chosen or usual, len(block))),
            "url": _optional(block, "url", _link),
        }
