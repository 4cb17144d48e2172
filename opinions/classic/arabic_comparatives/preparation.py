"""The paper's preprocessing, and the terms that its classifiers see."""

import re
import tomllib
from itertools import pairwise
from pathlib import Path

from opinions.languages.arabic.tagging import ELATIVE, stems, tagged, words_of

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
KEYWORDS = frozenset(" ".join(phrase.split()) for phrase in _WORDS["keywords"].split(","))
HAS_ELATIVE, HAS_KEYWORD = "<elative>", "<keyword>"
_STOP = frozenset(_WORDS["stop"].split())
_THAN = re.compile("^و?من(?:ه|ها|هم|كم)?$")
_SLIPS = (("ظ", "ض"), ("ض", "ظ"), ("[ها]$", "ي"), ("$", "ي"), ("ت", "ث"), ("[ءئ]$", "ا"))


def _corrected(word: str) -> list[str]:
    """Mends the slips that the paper lists, where that gives an elative."""
    elatives = stems()["elative"]
    if word in elatives or not word.startswith("ا"):
        return [word]
    if word.endswith("من") and word[:-2] in elatives:
        return [word[:-2], "من"]
    return [next((form for slip in _SLIPS if (form := re.sub(*slip, word)) in elatives), word)]


def terms(text: str, correct_spelling: bool) -> set[str]:
    """Words and pairs of words, and a mark each for an elative and a keyword."""
    words = words_of(text)
    if correct_spelling:
        words = [part for word in words for part in _corrected(word)]
    plain = [
        "من" if _THAN.match(word) else word.removeprefix("و") if word.startswith("وا") else word
        for word in words
    ]
    kept = [word for word in plain if word not in _STOP]
    marks = {
        HAS_ELATIVE: any(word.tag == ELATIVE for word in tagged(words)),
        HAS_KEYWORD: not KEYWORDS.isdisjoint((*plain, *map(" ".join, pairwise(plain)))),
    }
    return {
        *kept,
        *map(" ".join, pairwise(kept)),
        *(mark for mark, holds in marks.items() if holds),
    }
