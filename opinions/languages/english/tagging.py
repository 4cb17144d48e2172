"""Spelled and tagged English words, from Brill's lexicon and suffix rules as TextBlob ships them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from textblob.en import parser

from opinions.findings import Span
from opinions.languages.english.spelling import corrected
from opinions.text.words import tokenize

NOUN, VERB, ADJECTIVE, ADVERB, MARK, OTHER = "n", "v", "a", "r", ".", "x"
_CLASSES = {"NN": NOUN, "VB": VERB, "JJ": ADJECTIVE, "RB": ADVERB}
_NEGATED = re.compile(r"\w+n't|(do|does|did|is|was|are|were|ca|wo|would|could|has|have)nt")
_BEFORE_NOUNS = frozenset("the a an my its this their your".split())
_BEFORE_VERBS = frozenset("i we they you to not".split())


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    tag: str
    span: Span


@lru_cache(maxsize=50_000)
def _alone(token: str) -> tuple[str, str]:
    if not token[0].isalnum():
        return token, MARK
    if _NEGATED.fullmatch(token):
        return "not", ADVERB
    word = corrected(token.removesuffix("'s"))
    penn = parser.find_tags([word])[0][1]
    # Participles describe as adjectives do: "the screen is cracked".
    return word, ADJECTIVE if penn == "VBN" else _CLASSES.get(penn[:2], OTHER)


def tagged(text: str, sentence: Span) -> list[Word]:
    words: list[Word] = []
    for token, (start, end) in zip(*tokenize(text[slice(*sentence)]), strict=True):
        word, tag = _alone(token)
        before = words[-1].text if words else ""
        if tag == VERB and before in _BEFORE_NOUNS - {"this"}:
            tag = NOUN
        elif tag == NOUN and before in _BEFORE_VERBS:
            tag = VERB
        words.append(Word(word, tag, (sentence[0] + start, sentence[0] + end)))
    return words


def singular(noun: str) -> str:
    if noun.endswith("ies"):
        return noun[:-3] + "y" if noun != "selfies" else "selfie"
    if noun.endswith(("ches", "shes", "xes")):
        return noun[:-2]
    return (
        noun[:-1]
        if len(noun) > 3 and noun.endswith("s") and not noun.endswith(("ss", "us", "lens"))
        else noun
    )
