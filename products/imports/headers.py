"""Reads a header word by word, as a person does. The words are in headers.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from opinions.languages.arabic import fold

_DATA = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
REMARK = re.compile(r"\s*[(\[].*[)\]]\s*$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")
_SCALE = re.compile(r"(?:out.?of|/|من|\b[01].?(?:-|–|to|_|إلى|سے)).?(\d+)\b", re.IGNORECASE)


def _words(header: str) -> list[str]:
    words = re.findall(r"[^\W_]+", fold(unicodedata.normalize("NFKC", header).lower()))
    return [word.removeprefix("ال") for word in words]


@lru_cache(maxsize=5000)
def plain(header: str) -> str:
    return "".join(_words(header))


_KINDS = {word: kind for kind, words in _DATA["words"].items() for word in _words(words)}
_RULES = [
    (field, {kind for kind in kinds if "?" not in kind}, {kind.rstrip("?") for kind in kinds})
    for field, rules in _DATA["fields"].items()
    for kinds in map(str.split, rules)
]


@lru_cache(maxsize=5000)
def _rule(header: str) -> int | None:
    words = _words(_HUMP.sub(" ", REMARK.sub("", header).replace("'s", "")))
    kinds = {_KINDS.get(word) or _KINDS.get(word.removeprefix("لل")) for word in words} - {"filler"}
    return next((at for at, (_, must, may) in enumerate(_RULES) if must <= kinds <= may), None)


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
