"""The parts of a product's name."""

import re
import tomllib
from pathlib import Path

from opinions.languages.arabic import fold
from opinions.text.cleaning import clean

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
VARIANTS = frozenset(_WORDS["variants"].split())
SERIES = frozenset(_WORDS["series"].split())
FILLERS = frozenset(fold(_WORDS["fillers"]).split())
BRANDS = frozenset(_WORDS["brands"].split())
MAKERS = {line: maker for maker, lines in _WORDS["makers"].items() for line in lines.split()}
SPELLED = {
    word: token
    for token, words in reversed(_WORDS["spelled"].items())
    for word in fold(words).split()
}

# A model code such as "s24", "3a" or "s10e" is one token, but "iphone15" is two.
_TOKEN = re.compile(r"(?:(?<![a-z])[a-z])?\d+(?:\.\d+)?(?:[a-z](?![a-z\d]))?|[a-z]+|[^\W\d_a-z]+")
_NO_PART = re.compile(r"'s\b|\b\d+ ?(?:gb|tb)\b")
_NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7"}
_ROMAN = re.compile(rf"\b(?:{'|'.join(_NUMERALS)})\b", re.IGNORECASE | re.ASCII)
_LONGEST_NAME = 300
_CLITIC = re.compile("[وف]?(?:[بكع]?ال|لل|[بل])|[وف]")


def tokens(name: str) -> list[str]:
    found = _TOKEN.findall(
        _NO_PART.sub(
            " ",
            fold(
                clean(
                    _ROMAN.sub(lambda numeral: _NUMERALS[numeral[0].lower()], name[:_LONGEST_NAME])
                ).text
            ),
        ).replace("+", " plus ")
    )
    return list(dict.fromkeys(found))


def bare_forms(token: str) -> list[str]:
    """The token, then what is left without an Arabic article, conjunction or preposition."""
    clitic = _CLITIC.match(token)
    if not clitic or clitic.end() > len(token) - 2:
        return [token]
    # After "ال", a name's own first alef is often not written twice.
    return [token, token[clitic.end() :], token[1:], "ا" + token[clitic.end() :]]


def is_model(token: str) -> bool:
    """Whether the token tells one model from another, as "8", "s24", "x" and "ultra" do."""
    return token in VARIANTS or len(token) == 1 or any(map(str.isdigit, token))
