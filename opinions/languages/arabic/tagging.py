"""Arabic words, their stems and their word classes."""

import json
import os
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

from camel_tools.tokenizers.word import simple_word_tokenize

from opinions.languages.arabic import fold

NOUN, VERB, PARTICLE, ELATIVE = "noun", "verb", "particle", "elative"
STEMS = Path(__file__).with_name("stems.json")
_CONJUNCTIONS = ("", "و", "ف")
_NOUN_PREFIXES = ("", "ال", "ب", "ل", "ك", "بال", "لل", "كال", "عال")
_PRONOUNS = ("", "ه", "ها", "هم", "ك", "كم", "ي", "نا", "ني")
_NOUN_ENDINGS = ("", "ه", "ت", "ات", "ين", "ون", "ان", "ا")
_PRESENT_PREFIXES = tuple(
    mood + person for mood in ("", "س", "ب", "ل", "ح", "ه") for person in "يتنا"
)
_PRESENT_ENDINGS, _PAST_ENDINGS = (
    ("", "ون", "وا", "و", "ين", "ش"),
    ("", "ت", "وا", "و", "نا", "تم", "تش", "ش"),
)
_ARTICLE = re.compile("[وف]?(?:[بكع]?ال|لل)..")
_BEFORE_VERBS = frozenset(fold("لم لن قد لقد سوف ان لا ما عم راح").split())
_BEFORE_NOUNS = frozenset(fold("في من الى على عن مع كل هذا هذه يا بعد قبل بين").split())
_DIALECT_PARTICLES = frozenset(
    fold(
        "مش مو مب ده دي دا اللي الي بس عشان علشان ليه ايه وش شو ليش كده هيك مفيش احنا انتو زي يعني واش ديال باش"
    ).split()
)


@dataclass(frozen=True, slots=True)
class Word:
    """`stems` are what it may be without its affixes, the longest first."""

    text: str
    tag: str
    stems: tuple[str, ...]


def words_of(folded: str) -> list[str]:
    return [word for word in simple_word_tokenize(folded) if word.isalnum()]


@cache
def stems() -> dict[str, frozenset[str]]:
    """The known stems of each class: noun, past, present, particle and elative."""
    return {
        name: frozenset(listed.split())
        for name, listed in json.loads(STEMS.read_text("utf-8")).items()
    }


def _stripped(
    word: str,
    prefixes: tuple[str, ...],
    endings: tuple[str, ...],
    pronouns: tuple[str, ...] = _PRONOUNS,
) -> list[str]:
    fronts = [
        word[len(c + p) :] for c, p in product(_CONJUNCTIONS, prefixes) if word.startswith(c + p)
    ]
    backs = [
        ending + pronoun
        for ending, pronoun in product(endings, pronouns)
        if word.endswith(ending + pronoun)
    ]
    found = {
        front[: len(front) - len(back)]
        for front, back in product(fronts, backs)
        if len(front) - len(back) >= 2
    }
    return sorted(found, key=lambda stem: (-len(stem), stem))


@cache
def _analyzer() -> Any:
    """camel-tools' own analyzer, if its database was downloaded. Importing it any sooner would go online."""
    home = Path(os.environ.get("CAMELTOOLS_DATA") or "~/.camel_tools").expanduser()
    database = home / "data/morphology_db/calima-msa-r13/morphology.db"
    if not (database.is_file() and (home / "catalogue.json").is_file()):
        return None
    from camel_tools.morphology.analyzer import Analyzer  # noqa: PLC0415
    from camel_tools.morphology.database import MorphologyDB  # noqa: PLC0415

    return Analyzer(MorphologyDB(str(database)))


def _analyzed(word: str) -> Word | None:
    analyses = _analyzer().analyze(word) if _analyzer() else []
    if not analyses:
        return None
    best = max(analyses, key=lambda analysis: float(analysis.get("pos_lex_logprob") or 0))
    tag = best["pos"]
    tag = (
        ELATIVE
        if tag == "adj_comp"
        else VERB
        if tag == "verb"
        else NOUN
        if tag.startswith(("noun", "adj"))
        else PARTICLE
    )
    return Word(word, tag, (re.sub("[^\u0621-\u064a]", "", fold(best["lex"])),))


@lru_cache(maxsize=50_000)
def _readings(word: str) -> tuple[Word, ...]:
    """The likeliest first."""
    if analyzed := _analyzed(word):
        return (analyzed,)
    known, nouns = stems(), _stripped(word, _NOUN_PREFIXES, _NOUN_ENDINGS)
    noun = Word(word, NOUN, tuple(nouns))
    bare = [word, *(word[1:] for letter in "وف" if word.startswith(letter))]
    if any(form in known["particle"] or form in _DIALECT_PARTICLES for form in bare):
        return (Word(word, PARTICLE, tuple(bare)),)
    if elatives := [
        stem
        for stem in _stripped(word, ("", "ال", "ب", "بال"), ("",), ("", "ها", "هم"))
        if stem in known["elative"]
    ]:
        return (Word(word, ELATIVE, tuple(elatives)),)
    present = [
        stem
        for stem in _stripped(word, _PRESENT_PREFIXES, _PRESENT_ENDINGS)
        if stem in known["present"]
    ]
    past = [stem for stem in _stripped(word, ("",), _PAST_ENDINGS) if stem in known["past"]]
    if _ARTICLE.match(word) or not (present or past):
        return (noun,)
    verb = Word(word, VERB, (*present, *past))
    is_noun = any(
        stem in known["noun"] for stem in nouns if len(stem) >= len(verb.stems[0]) + bool(present)
    )
    return (
        (noun, verb)
        if is_noun or (word.endswith("ه") and not word.startswith(("ي", "بي")))
        else (verb, noun)
    )


def tagged(words: list[str]) -> list[Word]:
    """Takes folded words. The word before settles what could be a noun or a verb."""
    found = []
    for before, word in zip(["", *words], words, strict=False):
        readings = _readings(word)
        wanted = VERB if before in _BEFORE_VERBS else NOUN if before in _BEFORE_NOUNS else ""
        found.append(next((reading for reading in readings if reading.tag == wanted), readings[0]))
    return found
