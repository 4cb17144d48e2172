"""Words for the sides of all kinds of products, in every language."""

import re
from functools import cache
from pathlib import Path

from opinions import languages
from opinions.discovery.terms import term_of

_SCRIPTS = {"ar": re.compile("^[\u0621-\u064a ]+$"), "ur": re.compile("[یکہےٹڈڑگچپںھ]")}


@cache
def _entries() -> dict[str, list[str]]:
    lines = Path(languages.__file__).with_name("glossary.txt").read_text("utf-8").splitlines()[1:]
    return {
        name.strip(): [w.strip() for w in words.split(",") if w.strip()]
        for name, _, words in (x.partition(":") for x in lines)
    }


@cache
def english_names() -> dict[str, str]:
    """For each known term, written without spaces. Where two entries have a term, the earlier wins."""
    return {
        term_of(word).replace(" ", ""): name
        for name, words in reversed(_entries().items())
        for word in (*words, name)
    }


def translated(name: str, language: str) -> str:
    words = _entries().get(name, ()) if language in _SCRIPTS else ()
    return next((word for word in words if _SCRIPTS[language].search(word)), name)
