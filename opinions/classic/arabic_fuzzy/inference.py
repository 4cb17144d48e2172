"""Mamdani inference over a review's verb, noun and particle totals.

The slides give five rules and no shapes. The rule below fits those five; the shapes are ours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

NAMES = {
    -2: "high negative",
    -1: "low negative",
    0: "neutral",
    1: "low positive",
    2: "high positive",
}
# Each set is a triangle from its neighbors' peaks to its own. The outermost reach on to -10 and 10.
_WORD_PEAKS = {-2: -3.0, -1: -1.0, 0: 0.0, 1: 1.0, 2: 3.0}
_PARTICLE_PEAKS = {-1: -0.5, 0: 0.0, 1: 0.5}
_OUTPUT_PEAKS = {-2: -8.0, -1: -4.0, 0: 0.0, 1: 4.0, 2: 8.0}
_UNIVERSE = np.linspace(-10, 10, 101)
_STRONG = 3


@dataclass(frozen=True)
class Inference:
    """`fired` holds each rule's input sets, its output set and its strength."""

    centroid: float
    fired: tuple[tuple[tuple[int, ...], int, float], ...]


def _sets(variables: int, has_neutral: bool) -> list[dict[int, float]]:
    peaks = (_WORD_PEAKS, _WORD_PEAKS, _PARTICLE_PEAKS)[:variables]
    return [{level: peak for level, peak in one.items() if level or has_neutral} for one in peaks]


@cache
def rules(variables: int, has_neutral: bool) -> dict[tuple[int, ...], int]:
    """75 or 25 rules with the neutral sets, and 32 or 16 without. With no neutral, the noun breaks a tie."""
    table = {}
    for levels in product(*_sets(variables, has_neutral)):
        total = sum(levels) or (0 if has_neutral else levels[1] // abs(levels[1]))
        table[levels] = int(np.sign(total)) * (2 if abs(total) >= _STRONG else 1)
    return table


def memberships(value: float, peaks: dict[int, float]) -> dict[int, float]:
    """Only those above zero."""
    levels = list(peaks)
    place = float(np.interp(value, list(peaks.values()), range(len(peaks))))
    return {
        level: 1 - abs(place - index)
        for index, level in enumerate(levels)
        if abs(place - index) < 1
    }


@cache
def _output(level: int) -> np.ndarray:
    return np.interp(
        _UNIVERSE, list(_OUTPUT_PEAKS.values()), [other == level for other in _OUTPUT_PEAKS]
    )


def infer(totals: Sequence[float], has_neutral: bool) -> Inference:
    """The minimum for "and", the maximum to accumulate, and the centroid."""
    table = rules(len(totals), has_neutral)
    degrees = [
        memberships(total, peaks)
        for total, peaks in zip(totals, _sets(len(totals), has_neutral), strict=True)
    ]
    fired = tuple(
        (levels, table[levels], min(d[level] for d, level in zip(degrees, levels, strict=True)))
        for levels in product(*degrees)
    )
    shape = np.max([np.minimum(_output(level), strength) for _, level, strength in fired], axis=0)
    return Inference(round(float(shape @ _UNIVERSE / shape.sum()), 6), fired)
