"""Naive Bayes, a linear SVM and nearest neighbors, trained on one kind of product and used on another."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from math import tanh
from pathlib import Path
from typing import Any, Self

from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

from opinions.classic.clauses import Judgment, PolarityMethod
from opinions.findings import POSITIVE

SHIPPED = Path(__file__).with_name("weights.json")
STOP_LISTS = {
    "none": frozenset[str](),
    "short": frozenset(
        "a an and are as at be by for from has he in is it its of on that the to was were will with".split()
    ),
    "long": frozenset(ENGLISH_STOP_WORDS),
}
CLASSIFIERS = ("naive-bayes", "svm", "knn")
BIAS = "<bias>"
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_NEIGHBORS = 15


@cache
def _shipped() -> dict[str, float]:
    return dict(json.loads(SHIPPED.read_text("utf-8")))


class CrossDomain(PolarityMethod):
    """A bag of words, each present or absent. Until `fit`, it is an SVM trained on Amazon reviews.

    Parameters
    ----------
    classifier : "naive-bayes", "svm" or "knn"
        The SVM's probabilities come from a sigmoid fitted to its output.
    stop_list : "none", "short" or "long"
    """

    name = "cross-domain"
    version = "1"
    languages = frozenset({"en"})

    def __init__(self, classifier: str = "svm", stop_list: str = "none") -> None:
        self.classifier = classifier
        self.stop_list = stop_list

    def _words(self, text: str) -> list[str]:
        return sorted(set(_WORD.findall(text.lower())) - STOP_LISTS[self.stop_list])

    def fit(self, texts: Sequence[str], labels: Sequence[str] | None = None) -> Self:
        """Learns `pipeline_` from labels that are "positive" or "negative"."""
        if labels is not None:
            steps: dict[str, list[Any]] = {
                "naive-bayes": [MultinomialNB()],
                "svm": [
                    Normalizer(),
                    CalibratedClassifierCV(LinearSVC(random_state=0), cv=3, ensemble=False),
                ],
                "knn": [KNeighborsClassifier(min(_NEIGHBORS, len(texts)), metric="cosine")],
            }
            self.pipeline_: Pipeline = make_pipeline(
                CountVectorizer(analyzer=self._words, min_df=2), *steps[self.classifier]
            )
            self.pipeline_.fit(texts, [label == POSITIVE for label in labels])
        return self

    def judge(self, text: str) -> Judgment:
        if hasattr(self, "pipeline_"):
            return Judgment(2 * float(self.pipeline_.predict_proba([text])[0, 1]) - 1)
        if (self.classifier, self.stop_list) != ("svm", "none"):
            raise NotFittedError("Only the SVM with no stop list ships trained. Call fit first.")
        weights = _shipped()
        known = [word for word in self._words(text) if word in weights]
        odds = (
            sum(weights[word] for word in known) / len(known) ** 0.5 + weights[BIAS] if known else 0
        )
        telling = sorted(known, key=lambda word: -abs(weights[word]))[:8]
        return Judgment(
            tanh(odds / 2),
            (*(f"{word}: {weights[word]:+.2f}" for word in telling), f"Log odds: {odds:+.2f}"),
        )


def transfer_matrix(
    domains: Mapping[str, Sequence[tuple[str, str]]], method: CrossDomain | None = None
) -> list[list[float]]:
    """Balanced accuracy when trained on four fifths of the row's (text, polarity) pairs, on the column's other fifth."""
    splits = [
        train_test_split(pairs, test_size=0.2, random_state=0, stratify=[p for _, p in pairs])
        for pairs in map(list, domains.values())
    ]
    matrix = []
    for training, _ in splits:
        pipeline = (method or CrossDomain()).fit(*zip(*training, strict=True)).pipeline_
        scores = (
            balanced_accuracy_score(
                [p == POSITIVE for _, p in test], pipeline.predict([t for t, _ in test])
            )
            for _, test in splits
        )
        matrix.append(list(map(float, scores)))
    return matrix
