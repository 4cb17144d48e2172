"""Lets a method that gives only a polarity find opinions: it judges each clause that names a feature."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from opinions.findings import Opinion, Reading, Span, grade_of, polarity_of
from opinions.method import Method, Passage
from opinions.text.sentences import is_question, sentences
from opinions.text.words import tokenize

_PAUSES = frozenset(",،;؛")
_AFFIXES = re.compile("^[وف]?(?:[بك]?ال|لل)|^و|s$")
_POSSESSIVE = re.compile("(ت?)(?:ها|ه|ي)$")


@dataclass(frozen=True)
class Judgment:
    """`score` runs from -1 to 1."""

    score: float
    reasons: tuple[str, ...] = ()


class PolarityMethod(Method):
    @abstractmethod
    def judge(self, text: str) -> Judgment:
        """The polarity of a cleaned text, or of one clause of it."""

    def read_passage(self, passage: Passage) -> Reading:
        whole, opinions = self.judge(passage.text), []
        for clause, named in _clauses(passage):
            score = (
                whole.score
                if clause == (0, len(passage.text))
                else self.judge(passage.text[slice(*clause)]).score
            )
            strength = round(abs(score), 3)
            if strength:
                opinions += [
                    Opinion(key, polarity_of(score), strength, span, clause, None, strength)
                    for key, span in named.items()
                ]
        score = round(whole.score, 3)
        return Reading(
            passage.language.code,
            polarity_of(score),
            score,
            grade_of(score),
            tuple(opinions),
            reasons=whole.reasons,
        )


def _feature(word: str, passage: Passage) -> str | None:
    features, bare = passage.language.features, _AFFIXES.sub("", word)
    return (
        features.get(word)
        or features.get(bare)
        or features.get(_POSSESSIVE.sub(lambda match: "ه" * len(match[1]), bare))
    )


def _clauses(passage: Passage) -> Iterator[tuple[Span, dict[str, Span]]]:
    """Each clause that names features, with where it names each."""
    breaks = passage.language.contrasts | _PAUSES
    for start, end in sentences(passage.text):
        if is_question(passage.text[start:end]):
            continue
        words, spans = tokenize(passage.text[start:end])
        spans = [(start + first, start + last) for first, last in spans]
        for before, after in pairwise(
            [-1, *(at for at, word in enumerate(words) if word in breaks), len(words)]
        ):
            named = {
                key: spans[at]
                for at in reversed(range(before + 1, after))
                if (key := _feature(words[at], passage))
            }
            if named:
                yield (spans[before + 1][0], spans[after - 1][1]), named
