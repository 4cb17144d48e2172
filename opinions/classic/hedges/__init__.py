"""Dalal and Zaveri (2014): feature-based opinion mining with fuzzy linguistic hedges."""

from collections.abc import Sequence
from statistics import fmean
from typing import Self

from opinions.classic.hedges import table
from opinions.classic.hedges.fuzzy import fuzzy, valence_points
from opinions.classic.hedges.phrases import Phrase, phrases
from opinions.findings import Opinion, Reading, grade_of, polarity_of
from opinions.languages.english.tagging import Word, tagged
from opinions.method import Method, Passage
from opinions.text.sentences import is_question, sentences

_ADJUSTMENTS = {"fuzzy": fuzzy, "valence-points": valence_points}


class Hedges(Method):
    """Averages the hedged SentiWordNet strengths of a review's descriptors.

    Parameters
    ----------
    adjustment : "fuzzy" or "valence-points"
        The paper's fuzzy functions, or the baseline that it compares them with.
    support : float
        The share of texts in which `fit` must see a noun or a run of nouns to keep it as a feature.
    """

    name = "hedges"
    version = "1"
    languages = frozenset({"en"})

    def __init__(self, adjustment: str = "fuzzy", support: float = 0.001) -> None:
        self.adjustment = adjustment
        self.support = support

    def fit(self, texts: Sequence[str], labels: Sequence[str] | None = None) -> Self:
        """Mines the feature-orientation table, `table_`. It needs no labels."""
        parsed = [words for passage in self.passages(texts) for words in _statements(passage.text)]
        terms = table.mine_terms(parsed, max(2, round(self.support * len(texts))))
        found = (phrase for words in parsed for phrase in phrases(words, terms))
        seen = ((p.term.words, p.descriptor, p.strength, p.hedging.words) for p in found if p.term)
        self.table_ = table.with_descriptors(terms, seen)
        return self

    def read_passage(self, passage: Passage) -> Reading:
        rows = getattr(self, "table_", None) or table.shipped()
        found = [phrase for words in _statements(passage.text) for phrase in phrases(words, rows)]
        values = list(map(self._value, found))
        score = round(fmean(values), 3) if values else 0.0
        opinions = [
            Opinion(
                p.term.row.feature,
                polarity_of(v),
                round(abs(v), 3),
                p.term.span,
                p.evidence,
                confidence=abs(v),
            )
            for p, v in zip(found, values, strict=True)
            if p.term
        ]
        reasons = tuple(map(_arithmetic, found, values))
        return Reading(
            "en", polarity_of(score), score, grade_of(score), tuple(opinions), reasons=reasons
        )

    def _value(self, phrase: Phrase) -> float:
        size = _ADJUSTMENTS[self.adjustment](abs(phrase.strength), phrase.hedging.degree)
        return size if (phrase.strength > 0) != phrase.hedging.inverted else -size


def _statements(text: str) -> list[list[Word]]:
    return [tagged(text, span) for span in sentences(text) if not is_question(text[slice(*span)])]


def _arithmetic(phrase: Phrase, value: float) -> str:
    words = " ".join((*phrase.hedging.words, phrase.descriptor))
    steps = f"{phrase.strength:+.3f}"
    if phrase.hedging.degree != 1:
        steps += f", 1 - (1 - {abs(phrase.strength):.3f})^{phrase.hedging.degree:g}"
    if phrase.hedging.inverted:
        steps += ", inverted"
    return f"{words}: {steps} gives {value:+.3f}"
