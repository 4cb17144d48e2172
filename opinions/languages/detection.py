"""Tells a text's language: first its script, then a linear model over the letters of its words."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from opinions.languages import LANGUAGES, OTHER_LANGUAGE
from opinions.languages.language import Language
from opinions.text.cleaning import Cleaned, clean

WEIGHTS = Path(__file__).with_name("detection.npz")
BUCKETS = 2**17
LATIN, ARABIC_SCRIPT = ("en", "ur-Latn", OTHER_LANGUAGE), ("ar", "ur", OTHER_LANGUAGE)
_ENOUGH_CHARACTERS = 600
_LATIN_WORD = re.compile(r"\b[a-z\xdf-\xf6\xf8-\u024f\u1e00-\u1eff']+\b")
_ARABIC_WORD = re.compile(r"[\u0621-\u064a\u066e-\u06d3\u06d5]+")
_FOREIGN_LETTER = re.compile(r"[^\W\d_\x00-\u024f\u0600-\u06ff\u1e00-\u1eff]")


@dataclass(frozen=True, slots=True)
class Prepared:
    """A text cleaned and folded for its language, which is None if Tarjih does not read it."""

    cleaned: Cleaned
    language: Language | None


def prepare(text: str) -> Prepared:
    cleaned = clean(text)
    language = LANGUAGES.get(detect(cleaned.text))
    if language:
        cleaned = Cleaned(language.fold(cleaned.text), cleaned.edits)
    return Prepared(cleaned, language)


def detect(cleaned: str) -> str:
    """A text with no letters, such as "10/10", counts as English."""
    candidates, words = script_words(cleaned)
    if not words:
        return candidates[0]
    scores = [sum(column) for column in zip(*map(_word_scores, words), strict=True)]
    return candidates[scores.index(max(scores))]


def script_words(cleaned: str) -> tuple[tuple[str, ...], list[str]]:
    """The languages that the main script allows, and the words in that script."""
    text = cleaned[:_ENOUGH_CHARACTERS]
    latin = _LATIN_WORD.findall(text)
    if text.isascii():
        return LATIN, latin
    arabic = _ARABIC_WORD.findall(text)
    # Other scripts borrow Latin names and terms, but seldom the other way around.
    foreign = len(_FOREIGN_LETTER.findall(text))
    if foreign > max(1, len(latin) + 3 * len(arabic)):
        return (OTHER_LANGUAGE,), []
    return (ARABIC_SCRIPT, arabic) if arabic and 3 * len(arabic) >= len(latin) else (LATIN, latin)


def buckets(word: str) -> list[int]:
    padded = f" {word[:20]} "
    grams = [padded[i : i + n] for n in (1, 2, 3, 4) for i in range(len(padded) - n + 1)]
    return [crc32(gram.encode()) % BUCKETS for gram in (*grams, padded, padded, padded)]


@cache
def _weights() -> NDArray[np.float32]:
    return np.asarray(np.load(WEIGHTS)["weights"], np.float32)


@lru_cache(maxsize=100_000)
def _word_scores(word: str) -> tuple[float, ...]:
    rows = buckets(word)
    return tuple((_weights()[rows].sum(axis=0) / len(rows) ** 0.5).tolist())
