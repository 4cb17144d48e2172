"""The plain form of the words that name a side of a product."""

import re
from functools import lru_cache

from opinions.languages.arabic import fold
from opinions.text.cleaning import clean

_LONGEST = 40
_WORD = re.compile(r"[^\W_]+")
_ARABIC_ARTICLE = re.compile(r"^[وف]?(?:[بك]?ال|لل)(?=...)")
_PLURAL = re.compile(r"(?:(?<=[cs]h)es|(?<=[a-z]{2}[^sui])s)$")
_PLURAL_OF_Y = re.compile(r"(?<=[a-z]{3}[lrt])ies$")


def _words(text: str) -> list[str]:
    if text.isascii():
        return _WORD.findall(text)
    # camel-tools takes a second to load its character sets, so English never pays for it.
    from camel_tools.tokenizers.word import simple_word_tokenize  # noqa: PLC0415

    return [word for word in simple_word_tokenize(text) if word.isalnum()]


@lru_cache(maxsize=50_000)
def term_of(target: str) -> str:
    """Folded, singular and without articles. Empty for what is too long to be a name."""
    if len(target) > _LONGEST:
        return ""
    words = _words(fold(clean(target).text))
    bare = (_PLURAL_OF_Y.sub("y", _ARABIC_ARTICLE.sub("", word)) for word in words)
    return " ".join(_PLURAL.sub("", word) for word in bare)[:_LONGEST]
