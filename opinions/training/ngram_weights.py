"""Builds the linear model that helps the network with the overall grade."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from opinions.evaluation.examples import TRAIN
from opinions.languages.detection import prepare
from opinions.neural import ngrams
from opinions.text.words import tokenize
from opinions.training import curriculum, sources

_RATED = ("phones", "amazon-stars", "daraz", "prod", "restaurants", "arabic-apps", "sau18", "ruecd")
_CONTRASTS = (({4, 5}, {1, 2}), ({5}, {4}), ({1}, {2}))


def build(root: Path, folder: Path) -> None:
    public = [e for name in _RATED for e in sources.public(root, name) if e.split == TRAIN]
    own = [e for examples in curriculum.own(root).values() for e in examples if e.split == TRAIN]
    rows = [
        ngrams.buckets(tokenize(prepare(e.text).cleaned.text)[0] or ["."]) for e in public + own
    ]
    values = np.concatenate([np.full(len(row), len(row) ** -0.5) for row in rows])
    matrix = csr_matrix(
        (values, np.concatenate(rows), np.cumsum([0, *map(len, rows)])), (len(rows), ngrams.BUCKETS)
    )
    weights = np.zeros((ngrams.BUCKETS, len(_CONTRASTS)), np.int8)
    for column, (high, low) in enumerate(_CONTRASTS):
        # Only real stars can tell a 5 from a 4.
        grades = [set(e.grades or (3,)) for e in (public if column else public + own)]
        used = [index for index, grade in enumerate(grades) if grade <= high or grade <= low]
        labels = np.array([grades[index] <= high for index in used])
        weights[:, column] = (
            (_fit(matrix[used], labels, is_polarity=not column) / ngrams.STEP)
            .round()
            .clip(-127, 127)
        )
    np.savez_compressed(folder / ngrams.FILE, weights=weights)


def _fit(matrix: csr_matrix, labels: np.ndarray, is_polarity: bool) -> np.ndarray:
    """Each term is scaled by how one-sided it is, after Wang and Manning (2012)."""
    high, low = (
        np.bincount(matrix[side].indices, minlength=ngrams.BUCKETS) for side in (labels, ~labels)
    )
    scale = (
        np.abs(np.log((high + 1) / (high + 1).sum() / ((low + 1) / (low + 1).sum()))) ** 0.5 + 0.3
    )
    scale *= high + low > 1
    model = LogisticRegression(
        C=6 if is_polarity else 2,
        solver="liblinear",
        dual=True,
        fit_intercept=False,
        class_weight="balanced" if is_polarity else None,
        random_state=0,
    )
    return np.asarray(model.fit(matrix.multiply(scale).tocsr(), labels).coef_[0] * scale)
