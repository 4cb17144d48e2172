"""Alharbi and Khan (2019): identifying comparative opinions in Arabic text."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self

from opinions.classic.arabic_comparatives.learners import LEARNERS, Learned
from opinions.classic.arabic_comparatives.preparation import HAS_ELATIVE, HAS_KEYWORD, terms
from opinions.findings import Comparison, Reading
from opinions.method import Method, Passage
from opinions.text.sentences import trimmed

SHIPPED = Path(__file__).with_name("learned.json")
COMPARATIVE, NON_COMPARATIVE = "comparative", "non-comparative"
_FIXED = {
    "tag": Learned([{HAS_ELATIVE: True}]),
    "keywords": Learned([{HAS_KEYWORD: True}]),
    "keywords+tag": Learned([{HAS_KEYWORD: True}, {HAS_ELATIVE: True}]),
}
CLASSIFIERS = (*_FIXED, *LEARNERS)


@cache
def _shipped() -> dict[str, Learned]:
    return {
        name: Learned(**learned) for name, learned in json.loads(SHIPPED.read_text("utf-8")).items()
    }


class ArabicComparatives(Method):
    """Tells whether a text is comparative. It does not judge sentiment, nor who is compared.

    Parameters
    ----------
    classifier : one of CLASSIFIERS
        "keywords+tag+tree" is a tree that sees the two fixed classifiers' answers beside the words.
    correct_spelling : bool
        Whether to mend misspelled elatives first, as in the paper's "corpus +".
    """

    name = "arabic-comparatives"
    version = "1"
    languages = frozenset({"ar"})
    gives_polarity = False

    def __init__(
        self, classifier: str = "keywords+tag+tree", correct_spelling: bool = True
    ) -> None:
        self.classifier = classifier
        self.correct_spelling = correct_spelling

    def _seen(self, found: set[str]) -> set[str]:
        return (
            found
            if self.classifier in {*_FIXED, "keywords+tag+tree"}
            else found - {HAS_ELATIVE, HAS_KEYWORD}
        )

    def fit(self, texts: Sequence[str], labels: Sequence[str] | None = None) -> Self:
        """Learns `learned_` from labels that are "comparative" or anything else."""
        if labels is not None and self.classifier in LEARNERS:
            seen = [
                self._seen(terms(passage.text, self.correct_spelling))
                for passage in self.passages(texts)
            ]
            self.learned_ = LEARNERS[self.classifier](
                seen, [label == COMPARATIVE for label in labels]
            )
        return self

    def predict(self, texts: Sequence[str]) -> list[str | None]:
        return [COMPARATIVE if self.read(text).comparisons else NON_COMPARATIVE for text in texts]

    def read_passage(self, passage: Passage) -> Reading:
        learned = (
            getattr(self, "learned_", None)
            or _FIXED.get(self.classifier)
            or _shipped()[self.classifier]
        )
        found = terms(passage.text, self.correct_spelling)
        if not found or not (reason := learned.reason(self._seen(found))):
            return Reading("ar", reasons=("No rule for a comparison holds.",))
        kind, whole = (
            "gradable" if HAS_ELATIVE in found else "non-gradable",
            trimmed(passage.text, (0, len(passage.text))),
        )
        return Reading(
            "ar", comparisons=(Comparison(kind, None, None, None, None, whole),), reasons=(reason,)
        )
