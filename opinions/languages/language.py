"""What a language declares."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Language:
    """`fold` joins spelling variants, one character for one. The word lists are folded."""

    code: str
    fold: Callable[[str], str]
    concentrators: frozenset[str]
    dilators: frozenset[str]
    inverters: frozenset[str]
    contrasts: frozenset[str]
    conjunctions: frozenset[str]


def declare(code: str, words: Path, fold: Callable[[str], str] = str) -> Language:
    lists = tomllib.loads(words.read_text("utf-8"))
    folded = {name: frozenset(map(fold, map(str.strip, text.split(",")))) for name, text in lists.items()}
    return Language(code, fold, **folded)
