"""Scores from 0 to 100."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from opinions.findings import NEGATIVE, NEUTRAL, POSITIVE


@dataclass(frozen=True)
class Result:
    measure: str
    value: float
    texts: int


def micro_f1(pairs: Iterable[tuple[set[Hashable], set[Hashable]]]) -> float:
    """Over each text's (right, found) sets."""
    hits = size = 0
    for right, found in pairs:
        hits += len(right & found)
        size += len(right) + len(found)
    return 200 * hits / size if size else 0.0


def accuracy(right: Sequence[object], found: Sequence[object]) -> float:
    return 100 * sum(a == b for a, b in zip(right, found, strict=True)) / max(1, len(right))


def balanced_accuracy(right: Sequence[object], found: Sequence[object]) -> float:
    classes = set(right)
    return sum(
        100 * sum(a == b == c for a, b in zip(right, found, strict=True)) / right.count(c)
        for c in classes
    ) / len(classes)


def majority(right: Sequence[object]) -> float:
    return 100 * max(map(right.count, set(right))) / len(right)


def polarity_of_grade(grade: float) -> str:
    return POSITIVE if grade > 3 else NEGATIVE if grade < 3 else NEUTRAL
