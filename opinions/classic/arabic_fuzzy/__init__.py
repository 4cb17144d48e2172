"""Biltawi: fuzzy-based sentiment classification in Arabic."""

import json
from functools import cache
from pathlib import Path

from opinions.classic.arabic_fuzzy.inference import NAMES, infer
from opinions.classic.clauses import Judgment, PolarityMethod
from opinions.languages.arabic.tagging import ELATIVE, NOUN, PARTICLE, VERB, Word, tagged, words_of

SCORES = Path(__file__).with_name("scores.json")
# A hamza's seat changes with its word's ending, and with the writer.
HAMZAS = str.maketrans("ئؤ", "ءء")
_CLASSES = (VERB, NOUN, PARTICLE)
_NEUTRAL_BAND = 0.5


@cache
def _scores() -> dict[str, dict[str, float]]:
    return dict(json.loads(SCORES.read_text("utf-8")))


def _class(word: Word) -> str:
    return NOUN if word.tag == ELATIVE else word.tag


def _weight(word: Word) -> float:
    """By its form and tag, then by its stem and tag, and else zero."""
    known = _scores()[_class(word)]
    forms = (form.translate(HAMZAS) for form in (word.text, *word.stems))
    return next((known[form] for form in forms if form in known), 0.0)


class ArabicFuzzy(PolarityMethod):
    """Totals word scores by word class, and decides by fuzzy rules.

    Parameters
    ----------
    variables : 3, 2 or 0
        Verbs, nouns and particles; verbs and nouns; or no fuzzy step, which is the plain-sum baseline.
    classes : 3 or 2
        With two, the neutral sets and their rules are left out.
    """

    name = "arabic-fuzzy"
    version = "1"
    languages = frozenset({"ar"})

    def __init__(self, variables: int = 3, classes: int = 3) -> None:
        self.variables = variables
        self.classes = classes

    def judge(self, text: str) -> Judgment:
        weighted = [(word, weight) for word in tagged(words_of(text)) if (weight := _weight(word))]
        totals = [
            max(-10, min(sum(w for word, w in weighted if _class(word) == name), 10))
            for name in _CLASSES
        ]
        reasons = [f"{word.text} ({_class(word)}): {weight:+.2f}" for word, weight in weighted[:20]]
        if not self.variables or not weighted:
            return Judgment(max(-1, min(sum(totals) / 3, 1)), tuple(reasons))
        result = infer(totals[: self.variables], self.classes == 3)
        for levels, level, strength in result.fired:
            inputs = " and ".join(
                f"{name} is {NAMES[one]}" for name, one in zip(_CLASSES, levels, strict=False)
            )
            reasons.append(f"If {inputs}, then {NAMES[level]}: membership {strength:.2f}")
        is_neutral = self.classes == 3 and abs(result.centroid) < _NEUTRAL_BAND
        return Judgment(
            0 if is_neutral else result.centroid / 10,
            (*reasons, f"Centroid: {result.centroid:+.2f}"),
        )
