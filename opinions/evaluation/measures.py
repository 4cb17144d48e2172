"""Measures a method on labelled texts. Each function takes the method and the texts."""

from collections.abc import Hashable, Iterator, Sequence

from sklearn.metrics import f1_score

from opinions import lines
from opinions.evaluation.corpora.aspects import SCORED_CATEGORIES
from opinions.evaluation.examples import Example, OpinionLabel
from opinions.evaluation.metrics import (
    Result,
    accuracy,
    balanced_accuracy,
    majority,
    micro_f1,
    polarity_of_grade,
)
from opinions.features import OVERALL
from opinions.findings import NEUTRAL, Opinion, polarity_of, sign_of
from opinions.method import Method

_SCORED = frozenset(SCORED_CATEGORIES.values())
Examples = Sequence[Example]


def features(method: Method, examples: Examples) -> Iterator[Result]:
    def pairs(opinions: Sequence[Opinion | OpinionLabel]) -> set[Hashable]:
        return {
            (o.feature, o.polarity)
            for o in opinions
            if o.feature in _SCORED and sign_of(o.polarity)
        }

    score = micro_f1(
        (pairs(e.opinions or ()), pairs(method.read(e.text).opinions)) for e in examples
    )
    yield Result("feature and polarity F1", score, len(examples))


def spans_and_polarity(method: Method, examples: Examples) -> Iterator[Result]:
    """SemEval-14 marks no term for the product as a whole, and papers drop its "conflict" terms."""

    def sets(example: Example) -> tuple[set[Hashable], set[Hashable]]:
        labels = example.opinions or ()
        dropped = {label.anchor for label in labels if not label.polarity}
        found = (
            o
            for o in method.read(example.text).opinions
            if o.target and o.feature != OVERALL and o.target not in dropped
        )
        return {(x.anchor, x.polarity) for x in labels if x.polarity}, {
            (o.target, o.polarity) for o in found
        }

    yield Result("exact span and polarity F1", micro_f1(map(sets, examples)), len(examples))


def targets(method: Method, examples: Examples) -> Iterator[Result]:
    def sets(example: Example) -> tuple[set[Hashable], set[Hashable]]:
        return {x.anchor for x in example.opinions or ()}, {
            o.target for o in method.read(example.text).opinions if o.target
        }

    yield Result("target F1", micro_f1(map(sets, examples)), len(examples))


def comparative(method: Method, examples: Examples) -> Iterator[Result]:
    found = [bool(method.read(example.text).comparisons) for example in examples]
    yield Result(
        "comparative or not, accuracy",
        accuracy([bool(e.comparisons) for e in examples], found),
        len(examples),
    )


def _winner(method: Method, example: Example, product: str | None) -> int | None:
    """The names in play are the sides as the text spells them."""
    if not (contest := example.contest):
        return None
    first, second = (
        {example.text[slice(*span)].lower() for span in side}
        for side in (contest.first, contest.second)
    )
    first |= {product} if product else set()
    answer = lines.analyze(
        method, lines.Request(example.text, product, tuple(sorted(first | second)))
    )
    for found in answer["comparisons"]:
        if found["preferred"]:
            winner, loser = (
                found[side]
                for side in (
                    ("subject", "object")
                    if found["preferred"] == "subject"
                    else ("object", "subject")
                )
            )
            if winner in first and (loser in second or product):
                return 0
            if (winner in second or product) and (loser in first or (product and winner in second)):
                return 1
    return None


def named_winner(method: Method, examples: Examples) -> Iterator[Result]:
    right = [example.contest and example.contest.winner for example in examples]
    yield Result(
        "better, worse or neither, micro-F1",
        accuracy(right, [_winner(method, e, None) for e in examples]),
        len(examples),
    )


def reviewed_winner(method: Method, examples: Examples) -> Iterator[Result]:
    right = [str(example.contest and example.contest.winner) for example in examples]
    found = [str(_winner(method, example, example.group)) for example in examples]
    yield Result(
        "this app, the other or neither, weighted F1",
        100 * f1_score(right, found, average="weighted"),
        len(examples),
    )


def _polarities(examples: Examples) -> list[str]:
    return [polarity_of_grade((example.grades or (3,))[0]) for example in examples]


def two_classes(method: Method, examples: Examples) -> Iterator[Result]:
    """By the sign of the score. A score of zero, or none, counts as wrong."""
    decided = [
        example
        for example, polarity in zip(examples, _polarities(examples), strict=True)
        if polarity != NEUTRAL
    ]
    right, found = (
        _polarities(decided),
        [polarity_of(method.read(example.text).score or 0) for example in decided],
    )
    yield Result("two classes, accuracy", accuracy(right, found), len(decided))
    yield Result(
        f"two classes, balanced accuracy (the majority class is {majority(right):.1f}%)",
        balanced_accuracy(right, found),
        len(decided),
    )


def three_classes(method: Method, examples: Examples) -> Iterator[Result]:
    right, found = _polarities(examples), method.predict([example.text for example in examples])
    yield Result(
        f"three classes, balanced accuracy (the majority class is {majority(right):.1f}%)",
        balanced_accuracy(right, found),
        len(examples),
    )


def five_classes(method: Method, examples: Examples) -> Iterator[Result]:
    found = [method.read(example.text).grade for example in examples]
    yield Result(
        "five classes, accuracy",
        accuracy([(example.grades or (3,))[0] for example in examples], found),
        len(examples),
    )
