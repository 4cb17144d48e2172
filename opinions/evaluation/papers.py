"""Each published method's own experiment."""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold

from opinions import methods
from opinions.classic import arabic_comparatives, cross_domain
from opinions.classic.arabic_comparatives import COMPARATIVE, NON_COMPARATIVE, ArabicComparatives
from opinions.classic.arabic_fuzzy import ArabicFuzzy
from opinions.classic.hedges import Hedges
from opinions.classic.urdu_lexicon import UrduLexicon
from opinions.evaluation import comparatives, corpora, measures
from opinions.evaluation.examples import TEST, Example
from opinions.evaluation.metrics import Result, accuracy, polarity_of_grade
from opinions.languages.detection import prepare
from opinions.languages.english import ENGLISH

_HEDGES_REVIEWS = 6000
_SIMILARITY_TEXTS = 300
_SHADES = " ░▒▓█"


def _named(name: str, results: Iterator[Result]) -> Iterator[Result]:
    return (Result(f"{name}: {result.measure}", result.value, result.texts) for result in results)


def hedges(root: Path) -> Iterator[Result]:
    """The table is mined from 30% of the reviews, and the other 70% are classified."""
    for crawl in ("phones", "tablets"):
        drawn = random.Random(0).sample(corpora.split(root, crawl, TEST), _HEDGES_REVIEWS)
        english = [example for example in drawn if prepare(example.text).language is ENGLISH]
        cut = len(english) * 3 // 10
        mined = [example.text for example in english[:cut]]
        contenders = {name: Hedges(name).fit(mined) for name in ("fuzzy", "valence-points")} | {
            "neural": methods.load("neural")
        }
        for (name, method), measure in product(
            contenders.items(), (measures.two_classes, measures.five_classes)
        ):
            yield from _named(f"{crawl}, {name}", measure(method, english[cut:]))


def _identification(
    name: str, right: Sequence[str], found: Sequence[str | None]
) -> Iterator[Result]:
    scores = precision_recall_fscore_support(right, found, pos_label=COMPARATIVE, average="binary")[
        :3
    ]
    yield from (
        Result(f"{name}: {what}", 100 * score, len(right))
        for what, score in zip(("precision", "recall", "F"), scores, strict=True)
    )
    yield Result(f"{name}: accuracy", accuracy(right, found), len(right))


def arabic_comparatives_folds(root: Path) -> Iterator[Result]:
    texts, labels = comparatives.labelled(root)
    folds = list(StratifiedKFold(10, shuffle=True, random_state=0).split(texts, labels))
    for classifier, corrects in product(arabic_comparatives.CLASSIFIERS, (False, True)):
        right, found = [], []
        for training, test in folds:
            method = ArabicComparatives(classifier, corrects).fit(
                [texts[i] for i in training], [labels[i] for i in training]
            )
            right += [labels[i] for i in test]
            found += method.predict([texts[i] for i in test])
        yield from _identification(classifier + (", corrected" if corrects else ""), right, found)
    # The paper's rules leave out equal and superlative comparisons.
    kinds = (
        {found.kind for found in methods.load("neural").read(text).comparisons} for text in texts
    )
    yield from _identification(
        "neural",
        labels,
        [COMPARATIVE if k & {"gradable", "non-gradable"} else NON_COMPARATIVE for k in kinds],
    )


def arabic_fuzzy(root: Path) -> Iterator[Result]:
    names = {
        (3, 3): "75 rules",
        (2, 3): "25 rules",
        (3, 2): "32 rules",
        (2, 2): "16 rules",
        (0, 3): "plain sum",
        (0, 2): "plain sum",
    }
    for corpus, ((variables, classes), name) in product(("labr", "prod"), names.items()):
        measure = measures.two_classes if classes == 2 else measures.three_classes
        yield from _named(
            f"{corpus}, {name}",
            measure(ArabicFuzzy(variables, classes), corpora.split(root, corpus, TEST)),
        )


def urdu_lexicon(root: Path) -> Iterator[Result]:
    for name, method in (
        ("all sentiment words", UrduLexicon()),
        ("adjectives only", UrduLexicon(adjectives_only=True)),
    ):
        yield from _named(
            f"sau18, {name}", measures.two_classes(method, corpora.split(root, "sau18", TEST))
        )


def _domains(root: Path) -> dict[str, list[Example]]:
    reviews = corpora.read(root, "blitzer")
    return {
        name: [review for review in reviews if review.group == name]
        for name in sorted({review.group for review in reviews})
    }


def cross_domain_matrices(root: Path) -> Iterator[Result | str]:
    domains = {
        name: [(e.text, polarity_of_grade((e.grades or (3,))[0])) for e in reviews]
        for name, reviews in _domains(root).items()
    }
    for classifier, stop_list in product(cross_domain.CLASSIFIERS, cross_domain.STOP_LISTS):
        matrix = cross_domain.transfer_matrix(
            domains, cross_domain.CrossDomain(classifier, stop_list)
        )
        title = f"{classifier}, stop list: {stop_list}"
        for is_own, where in ((True, "in the same domain"), (False, "across domains")):
            cells = [
                cell
                for i, row in enumerate(matrix)
                for j, cell in enumerate(row)
                if (i == j) == is_own
            ]
            yield Result(f"{title}, mean {where}", 100 * fmean(cells), 400 * len(cells))
        yield _grid(list(domains), [[f"{100 * cell:.1f}" for cell in row] for row in matrix])
    yield "Mean cosine similarity between reviews, times 100:\n" + _similarity(domains)


def _similarity(domains: dict[str, list[tuple[str, str]]]) -> str:
    samples = [
        [text for text, _ in random.Random(0).sample(pairs, 2 * _SIMILARITY_TEXTS)]
        for pairs in domains.values()
    ]
    vectorizer = TfidfVectorizer(stop_words="english").fit(
        [text for sample in samples for text in sample]
    )
    halves = [[vectorizer.transform(sample[half::2]) for sample in samples] for half in (0, 1)]
    means = [[float((a @ b.T).mean()) for b in halves[1]] for a in halves[0]]
    top = max(map(max, means))
    return _grid(
        list(domains),
        [
            [f"{_SHADES[round(4 * cell / top)] * 3} {100 * cell:.2f}" for cell in row]
            for row in means
        ],
    )


def _grid(names: list[str], cells: list[list[str]]) -> str:
    rows = [["", *names], *([name, *row] for name, row in zip(names, cells, strict=True))]
    return "\n".join("".join(cell.rjust(13) for cell in row) for row in rows)
