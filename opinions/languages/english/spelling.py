"""Spelling correction that leaves the domain's acronyms and names alone."""

from functools import cache, lru_cache
from pathlib import Path

from spellchecker import SpellChecker

_SHORTEST, _LONGEST = 4, 20


@cache
def _checker() -> SpellChecker:
    checker = SpellChecker(distance=1)
    checker.word_frequency.load_words(
        Path(__file__).with_name("acronyms.txt").read_text("utf-8").split()
    )
    return checker


@lru_cache(maxsize=50_000)
def corrected(word: str) -> str:
    checker = _checker()
    if (
        not (_SHORTEST <= len(word) <= _LONGEST and word.isascii() and word.isalpha())
        or word in checker
    ):
        return word
    return max(sorted(checker.candidates(word) or [word]), key=checker.__getitem__)
