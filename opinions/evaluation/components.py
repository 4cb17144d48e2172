"""Measures of the parts around the methods: the Arabic tagger, the spam filter and the verdicts."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from statistics import fmean

from scipy.stats import spearmanr
from sklearn.metrics import f1_score

from opinions import methods
from opinions.credibility import spam
from opinions.evaluation import corpora
from opinions.evaluation.corpora.ratings import lines
from opinions.evaluation.examples import TEST
from opinions.evaluation.metrics import Result, accuracy
from opinions.features import OVERALL
from opinions.languages.arabic import fold
from opinions.languages.arabic.tagging import ELATIVE, NOUN, PARTICLE, VERB, tagged
from opinions.names.linking import Linker
from opinions.names.matcher import Matcher
from opinions.summary.ballots import Kind, Voter
from opinions.summary.shares import Tally
from opinions.summary.verdicts import verdicts
from opinions.text.cleaning import clean

_NOUNS, _VERBS = {"NOUN", "ADJ", "PROPN"}, {"V", "VERB", "AUX"}
_PARTICLES = {"PART", "PREP", "PRON", "CONJ", "ADV", "ADP", "CCONJ", "SCONJ", "DET"}
_SPLITS, _LEAST_REVIEWS = 200, 100
Votes = dict[str, int]


def _tagged_words(root: Path) -> dict[str, list[tuple[str, set[str]]]]:
    pud = (
        line.split("\t")
        for line in lines(root / "tagging/ud-arabic-pud/ar_pud-ud-test.conllu")
        if line[0] != "#"
    )
    dialects = (
        line.split("\t")
        for path in sorted((root / "tagging/qcri-dialects").glob("*.txt"))
        for line in lines(path)[1:]
    )
    return {
        "Arabic PUD": [(row[1], {row[3]}) for row in pud],
        "QCRI dialects": [(row[4], set(row[6].strip().split("+"))) for row in dialects],
    }


def tagging(root: Path) -> Iterator[Result]:
    for name, rows in _tagged_words(root).items():
        found = tagged([fold(clean(word).text) or "." for word, _ in rows])
        right = [
            VERB
            if tags & _VERBS
            else NOUN
            if tags & _NOUNS
            else PARTICLE
            if tags & _PARTICLES
            else None
            for _, tags in rows
        ]
        pairs = [
            (tag, NOUN if word.tag == ELATIVE else word.tag)
            for tag, word in zip(right, found, strict=True)
            if tag
        ]
        yield Result(
            f"{name}: verb, noun or particle, accuracy",
            accuracy(*zip(*pairs, strict=True)),
            len(pairs),
        )


def spam_filter(root: Path) -> Iterator[Result]:
    """Each video's comments are judged by a model trained without that video."""
    comments, fit = (
        corpora.read(root, "youtube-spam"),
        resolve_name("opinions.training.spam_weights:fit"),
    )
    models = {video: fit(root, video) for video in {comment.group for comment in comments}}
    found = [spam.score(comment.text, models[comment.group]) > 0 for comment in comments]
    yield Result(
        "youtube-spam, split by video, F1",
        100 * f1_score([c.grades == (1,) for c in comments], found),
        len(comments),
    )
    for name in ("phones", "prod", "arabic-apps", "sau18", "ruecd"):
        reviews = corpora.split(root, name, TEST)
        yield Result(
            f"{name}: percent flagged",
            100 * fmean(spam.is_spam(r.text, is_comment=False) for r in reviews),
            len(reviews),
        )


def _tallies(reviews: list[Votes]) -> dict[str, Tally]:
    counts = Counter(vote for votes in reviews for vote in votes.items())
    return {
        feature: Tally(counts[feature, 1], counts[feature, -1], counts[feature, 0])
        for feature, _ in counts
    }


def honesty(root: Path) -> Iterator[Result]:
    linker, method = Linker(Matcher[int](()), (1,)), methods.load()
    votes: dict[str, list[Votes]] = defaultdict(list)
    stars: dict[str, list[int]] = defaultdict(list)
    for review in corpora.split(root, "phones", TEST):
        ballots = Voter(
            review.text, False, method.read(review.text), linker, lambda _, feature, __: feature
        ).ballots()
        votes[review.group].append(
            {ballot.feature: ballot.value for ballot in ballots if ballot.kind == Kind.OPINION}
        )
        stars[review.group] += review.grades or ()
    large = [listing for listing in votes if len(votes[listing]) >= _LEAST_REVIEWS]
    shares = [_tallies(votes[listing])[OVERALL].share for listing in large]
    correlation = spearmanr(shares, [fmean(stars[listing]) for listing in large]).statistic
    yield Result(
        "overall share against mean stars, Spearman times 100 (listings)",
        100 * correlation,
        len(large),
    )
    reviews, rng, leads = max(votes.values(), key=len), random.Random(0), 0
    for _ in range(_SPLITS):
        rng.shuffle(reviews)
        first, second = _tallies(reviews[::2]), _tallies(reviews[1::2])
        page = {
            feature: {"a": first[feature], "b": second[feature]}
            for feature in first.keys() & second.keys()
        }
        leads += any(verdict.leader for verdict in verdicts(page).values())
    yield Result(
        f"percent of {_SPLITS} random halvings of one listing that show any lead",
        100 * leads / _SPLITS,
        len(reviews),
    )
