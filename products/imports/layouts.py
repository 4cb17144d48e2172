"""Recognizes columns by their names. The names and layouts themselves are in layouts.toml."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from products.imports.headers import WEAK, guesses, plain, spellings

_DATA = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text("utf-8"))
Fields = dict[str, tuple[str, ...]]
PRODUCT_FIELDS = ("listing", "product", "brand", "category", "listing_url", "price")


def _listed(names: str) -> tuple[str, ...]:
    return tuple(filter(None, map(plain, names.split(","))))


FIELDS = {name: _listed(names) for name, names in _DATA["columns"].items()}


@dataclass(frozen=True)
class Layout:
    """Layouts are equal if they treat a row's fields alike."""

    when: str = field(default="", compare=False)
    columns: dict[str, str] = field(default_factory=dict, compare=False)
    source: str = ""
    is_unquoted: bool = False
    is_guarded: bool = False
    are_comments: bool = False
    dates_are_estimates: bool = False
    parent_is_in_id: bool = False
    titles_are_unreliable: bool = False


LAYOUTS = [Layout(**values) for values in _DATA["layouts"].values()]
_ANY = Layout()


@dataclass(frozen=True)
class Shape:
    """For rows with certain headers: the headers that hold each field, best first.

    `guesses` are other headers whose words suit a field. The first stands in where no name is known.
    """

    layout: Layout
    fields: Fields
    guesses: Fields

    @property
    def has_text(self) -> bool:
        return "text" in self.fields or "html" in self.fields


def _spellings(header: str) -> list[str]:
    # What a product's record says of itself, as "product.asin", holds for its reviews.
    inner = plain(header.removeprefix("product."))
    is_own = header.startswith("product.") and any(inner in FIELDS[name] for name in PRODUCT_FIELDS)
    return spellings(header) + [inner] * is_own


@lru_cache(maxsize=2000)
def shape_of(headers: tuple[str, ...], mapping: tuple[tuple[str, str], ...] = ()) -> Shape:
    """`mapping` holds an admin's (field, header) answers. An empty header turns the field off."""
    present = set(map(plain, headers))
    layout = next((known for known in LAYOUTS if present.issuperset(_listed(known.when))), _ANY)
    answers = {name: _listed(header.replace(",", " ")) for name, header in mapping}
    chosen = {name: _listed(names) for name, names in layout.columns.items()} | answers
    taken = {column for columns in answers.values() for column in columns}
    spelled = {header: _spellings(header) for header in headers}
    fields = {}
    for name, columns in (FIELDS | chosen).items():
        free = [header for header in headers if name in answers or plain(header) not in taken]
        if found := tuple(
            dict.fromkeys(h for column in columns for h in free if column in spelled[h])
        ):
            fields[name] = found
    known = {header for found in fields.values() for header in found}
    guessed = _guessed(header for header in headers if header not in known)
    guessed = {name: found for name, found in guessed.items() if name not in chosen}
    for name, found in guessed.items():
        if name not in fields or plain(fields[name][0]) in WEAK:
            fields[name] = found[:1]
    return Shape(layout, _only_the_review(fields), guessed)


def _guessed(headers: Iterable[str]) -> Fields:
    """What a product's record, or an envelope, says of itself is none of a review's own fields."""
    own, outer = [], {}
    for header in headers:
        if header.startswith("product."):
            outer[header.removeprefix("product.")] = header
        else:
            own.append(header)
    of_product = {
        name: tuple(map(outer.__getitem__, found))
        for name, found in guesses(outer).items()
        if name in PRODUCT_FIELDS
    }
    return of_product | guesses(own)


def _only_the_review(fields: Fields) -> Fields:
    """A product's "description" never stands in for an empty review, nor a count of "comments"."""
    text = fields.get("text", ())[:1]
    if (
        text
        and plain(text[0]) == "description"
        and fields.keys().isdisjoint({"stars", "writer", "date"})
    ):
        return {name: headers for name, headers in fields.items() if name != "text"}
    return fields | {"text": text} if text else fields
