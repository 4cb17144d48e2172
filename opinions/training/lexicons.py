"""Builds what the published methods need to work out of the box."""

import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from opinions.classic import arabic_comparatives, cross_domain
from opinions.classic.arabic_comparatives.learners import LEARNERS
from opinions.classic.hedges import Hedges, table
from opinions.evaluation import comparatives
from opinions.evaluation.corpora.ratings import lines
from opinions.evaluation.metrics import polarity_of_grade
from opinions.findings import NEGATIVE, POSITIVE
from opinions.languages.detection import prepare
from opinions.languages.english import ENGLISH
from opinions.training import arabic_lexicon, sources
from opinions.training.sentiwordnet import synsets

_LEAST_STRENGTH = 0.25
_ENDINGS = {"v": ("", "s", "d", "ed", "ing"), "a": ("",), "r": ("",), "n": ("",)}


def opinion_words(root: Path) -> dict[str, int]:
    folder = root / "lexicons/opinion-lexicon"
    return {
        word.strip(): sign
        for name, sign in (("positive", 1), ("negative", -1))
        for word in lines(folder / f"{name}-words.txt")
        if word.strip().isalpha()
    }


def descriptor_strengths(root: Path) -> dict[str, float]:
    """Each opinion word's strength is that of its commonest sense that has the word's polarity.

    The paper takes "the" score of a word and does not say of which sense. First senses alone make
    "great" and "easy" weak or neutral, so Hu and Liu's list chooses the words and their signs.
    """
    senses: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    for tag, _, up, down, words in synsets(root):
        for word, rank in words:
            senses[word, tag].append((rank, up if up > down else -down if down > up else 0))
    signs, strengths = opinion_words(root), {}
    for (word, tag), scores in sorted(senses.items()):
        for form in (word + ending for ending in _ENDINGS[tag]):
            if form in signs and form not in {
                "like",
                "work",
                "works",
                "worked",
                "enough",
                "well",
                "right",
            }:
                fitting = (abs(score) for _, score in sorted(scores) if score * signs[form] > 0)
                strengths[f"{form}#{tag}"] = signs[form] * max(next(fitting, 0), _LEAST_STRENGTH)
    return {
        f"{w}#a": s for w in signs if w.endswith("ed") and (s := strengths.get(f"{w}#v"))
    } | strengths


def build_hedges(root: Path) -> None:
    table.STRENGTHS.write_text(
        json.dumps(descriptor_strengths(root), indent=0, sort_keys=True), "utf-8"
    )
    texts = [e.text for name in ("phones", "amazon-stars") for e in sources.public(root, name)[::2]]
    table.save(Hedges().fit([text for text in texts if prepare(text).language is ENGLISH]).table_)


def build_comparatives(root: Path) -> None:
    texts, labels = comparatives.labelled(root)
    learned = {
        name: asdict(arabic_comparatives.ArabicComparatives(name).fit(texts, labels).learned_)
        for name in LEARNERS
    }
    arabic_comparatives.SHIPPED.write_text(
        json.dumps(learned, ensure_ascii=False, indent=0), "utf-8"
    )


def build_cross_domain(root: Path) -> None:
    """On as many positive as negative reviews. Folds the fitted sigmoid into the SVM's weights."""
    examples = [
        e
        for name in ("amazon-stars", "phones")
        for e in sources.public(root, name)
        if prepare(e.text).language is ENGLISH
    ]
    positive, negative = (
        [e.text for e in examples if e.grades and polarity_of_grade(e.grades[0]) == side]
        for side in (POSITIVE, NEGATIVE)
    )
    positive = positive[:: len(positive) // len(negative)][: len(negative)]
    pipeline = (
        cross_domain.CrossDomain()
        .fit(positive + negative, [POSITIVE] * len(positive) + [NEGATIVE] * len(negative))
        .pipeline_
    )
    fitted = pipeline[-1].calibrated_classifiers_[0]
    svm, sigmoid = fitted.estimator, fitted.calibrators[0]
    weights = dict(
        zip(
            pipeline[0].get_feature_names_out(),
            (-sigmoid.a_ * svm.coef_[0]).round(2).tolist(),
            strict=True,
        )
    )
    weights[cross_domain.BIAS] = round(float(-sigmoid.a_ * svm.intercept_[0] - sigmoid.b_), 3)
    cross_domain.SHIPPED.write_text(json.dumps(weights, indent=0), "utf-8")


def build(root: Path) -> None:
    for part in (build_hedges, arabic_lexicon.build, build_comparatives, build_cross_domain):
        part(root)
