"""What the votes support, feature by feature."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from opinions.summary.shares import Tally, difference_p

LEAD, TOO_CLOSE, TOO_FEW = "lead", "too-close", "too-few"
LEAST_VOTES = 10
ALPHA = 0.05
Test = TypeVar("Test", bound=Hashable)


@dataclass(frozen=True)
class Verdict:
    """`beats` holds each (better, worse) pair whose difference passed the test."""

    kind: str
    leader: str | None = None
    beats: frozenset[tuple[str, str]] = frozenset()


def holm(p_values: Mapping[Test, float]) -> set[Test]:
    """The tests that pass at 5% after Holm's correction."""
    passed: set[Test] = set()
    for test in sorted(p_values, key=p_values.__getitem__):
        if p_values[test] > ALPHA / (len(p_values) - len(passed)):
            break
        passed.add(test)
    return passed


def verdicts(page: Mapping[str, Mapping[str, Tally]]) -> dict[str, Verdict]:
    """From each feature's tallies by product.

    Every pair on the page is a test of the family, since the leader is only known afterwards.
    """
    ranked = {
        feature: sorted(
            (p for p in tallies if tallies[p].decided >= LEAST_VOTES),
            key=lambda p: -(tallies[p].share or 0),
        )
        for feature, tallies in page.items()
    }
    passed = holm(
        {
            (feature, better, worse): difference_p(page[feature][better], page[feature][worse])
            for feature, products in ranked.items()
            for better, worse in combinations(products, 2)
        }
    )
    return {
        feature: _verdict(products, frozenset((a, b) for f, a, b in passed if f == feature))
        for feature, products in ranked.items()
    }


def _verdict(ranked: list[str], beats: frozenset[tuple[str, str]]) -> Verdict:
    if len(ranked) < 2:
        return Verdict(TOO_FEW)
    if all((ranked[0], other) in beats for other in ranked[1:]):
        return Verdict(LEAD, ranked[0], beats)
    return Verdict(TOO_CLOSE, None, beats)
