"""Reads a header word by word, as a person does. The words are in headers.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from opinions.languages.arabic import fold

_DATA = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
_WRAPPERS = re.compile(rf"^(?:(?:{'|'.join(_DATA['wrappers'].split())})\.)+", re.IGNORECASE)
_OTHERS = re.compile(fold("|".join(_DATA["others"].split())))
_REMARK = re.compile(r"\s*[(\[].*[)\]]\s*$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")
_SCALE = re.compile(r"(?:out.?of|/|من|\b[01].?(?:-|–|to|_|إلى|سے)).?(\d+)\b", re.IGNORECASE)


def _words(header: str) -> list[str]:
    words = re.findall(r"[^\W_]+", fold(unicodedata.normalize("NFKC", header).lower()))
    return [word.removeprefix("ال") for word in words]


@lru_cache(maxsize=5000)
def plain(header: str) -> str:
    return "".join(_words(header))


def spellings(header: str) -> list[str]:
    return [plain(header), plain(_REMARK.sub("", header)), plain(_WRAPPERS.sub("", header))]


WEAK = frozenset(map(plain, _DATA["weak"].split(",")))
_KINDS = {word: kind for kind, words in _DATA["words"].items() for word in _words(words)}
_RULES = [
    (field, {kind for kind in rule if "?" not in kind}, {kind.rstrip("?") for kind in rule})
    for field, rules in _DATA["fields"].items()
    for rule in map(str.split, rules)
]


def kinds(header: str) -> set[str | None]:
    """Of its words. None stands for those that are not known."""
    bare = _WRAPPERS.sub("", _REMARK.sub("", header)).replace("'s", "")
    words = (
        str(int(w)) if w.isdecimal() and len(w) < 4 else w for w in _words(_HUMP.sub(" ", bare))
    )
    return {_KINDS.get(word) or _KINDS.get(word.removeprefix("لل")) for word in words} - {"filler"}


def is_of_others(header: str) -> bool:
    """Whether it speaks of a seller, an order or a crawl, and not of a review."""
    return bool(_OTHERS.search(fold(header.lower().replace("_", " "))))


@lru_cache(maxsize=5000)
def _rule(header: str) -> int | None:
    own = kinds(header)
    return next((at for at, (_, must, may) in enumerate(_RULES) if must <= own <= may), None)


def guesses(headers: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The headers that may hold each field, best first."""
    ranked = [(at, header) for header in headers if (at := _rule(header)) is not None]
    found: dict[str, tuple[str, ...]] = {}
    for at, header in sorted(ranked, key=lambda pair: pair[0]):
        found[_RULES[at][0]] = (*found.get(_RULES[at][0], ()), header)
    return found


def scale(header: str) -> int | None:
    """As "Rating (out of 10)" and "Score 1-10" give it."""
    found = _SCALE.search(header)
    return int(found[1]) if found and int(found[1]) > 1 else None
