"""What a language declares."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Language:
    """`fold` joins spelling variants, one character for one. The word lists are folded."""

    code: str
    fold: Callable[[str], str]
    # The built-in feature that each word or phrase names.
    features: Mapping[str, str]
    concentrators: frozenset[str]
    dilators: frozenset[str]
    inverters: frozenset[str]
    contrasts: frozenset[str]
    conjunctions: frozenset[str]
    # An "and" that is written as part of the next word.
    attached: re.Pattern[str] | None = None


def declare(
    code: str,
    words: Path,
    fold: Callable[[str], str] = str,
    attached: re.Pattern[str] | None = None,
) -> Language:
    lists = tomllib.loads(words.read_text("utf-8"))
    folded = {
        name: frozenset(map(fold, map(str.strip, text.split(",")))) for name, text in lists.items()
    }
    named = tomllib.loads(words.with_name("features.toml").read_text("utf-8"))
    features = {
        fold(term.strip()): key
        for key, entry in named.items()
        for term in entry["terms"].split(",")
    }
    return Language(code, fold, features, attached=attached, **folded)
