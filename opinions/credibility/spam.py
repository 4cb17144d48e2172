"""Tells spam by a linear model over words and links. opinions/training/spam_weights.py builds it."""

import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from opinions.languages.arabic import fold

WEIGHTS = Path(__file__).with_name("spam.json")
BIAS = "<bias>"
_LINK = re.compile(
    r"https?://\S+|www\.\S+|\b[\w-]+\.(?:com|net|org|ly|me|tk|pl|nl|co)\b\S*|watch\?v=\S+"
)
_PHONE_NUMBER = re.compile(r"\+?\d[\d -]{8,}\d")
_WORD = re.compile(r"[^\W\d_]+|<\w+>")
_ENOUGH_CHARACTERS = 600
# Shops screen their reviews, and a wrongly dropped review costs more than a stray advertisement.
_REVIEW_MARGIN = 0.5


def features(text: str) -> set[str]:
    lowered = text[:_ENOUGH_CHARACTERS].lower()
    marked = _PHONE_NUMBER.sub(
        " <number> ", _LINK.sub(" <link> ", lowered if lowered.isascii() else fold(lowered))
    )
    words = _WORD.findall(marked)
    return {*words, *map(" ".join, pairwise(words))}


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))


def score(text: str, weights: dict[str, float]) -> float:
    found = features(text)
    return (
        sum(weights[name] for name in sorted(found & weights.keys())) / max(1, len(found)) ** 0.25
        + weights[BIAS]
    )


def is_spam(text: str, is_comment: bool) -> bool:
    return score(text, _weights()) > (0 if is_comment else _REVIEW_MARGIN)
