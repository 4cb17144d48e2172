"""Builds the spam model. Real reviews are among its negatives, or it would flag a quarter of them."""

import json
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from opinions.credibility import spam
from opinions.evaluation.corpora import read
from opinions.languages import LANGUAGES
from opinions.training import sources

_GENUINE = ("phones", "youtube", "prod", "arabic-apps", "daraz", "ruecd", "sau18", "amazon-eg")
_MOST_A_CORPUS = 2000
_LEAST_WEIGHT = 0.01


def fit(root: Path, without_video: str = "") -> dict[str, float]:
    rows = [
        (e.text, e.grades == (1,), 1.0)
        for e in read(root, "youtube-spam")
        if e.group != without_video
    ]
    rows += [
        (text, True, 1.0)
        for text in (sources.DATA / "spam.txt").read_text("utf-8").splitlines()[1:]
    ]
    for examples in (
        *(sources.public(root, name) for name in _GENUINE),
        *(sources.written(root, c) for c in LANGUAGES),
    ):
        rows += [
            (example.text, False, 0.15)
            for example in examples[:: len(examples) // _MOST_A_CORPUS + 1]
        ]
    texts, labels, importance = zip(*rows, strict=True)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        dict.fromkeys(found, max(1, len(found)) ** -0.25) for found in map(spam.features, texts)
    )
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    model = LinearSVC(C=0.7, random_state=0).fit(matrix, labels, importance)
    is_common = np.bincount(matrix.indices, minlength=matrix.shape[1]).tolist()
    weights = zip(
        vectorizer.feature_names_, model.coef_[0].round(3).tolist(), is_common, strict=True
    )
    kept = {
        name: weight for name, weight, seen in weights if seen > 1 and abs(weight) >= _LEAST_WEIGHT
    }
    return kept | {spam.BIAS: round(float(model.intercept_[0]), 3)}


def build(root: Path) -> None:
    spam.WEIGHTS.write_text(
        json.dumps(fit(root), indent=0, ensure_ascii=False, sort_keys=True), "utf-8"
    )
