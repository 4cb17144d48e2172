"""Turns a labelled text into what the network should output for each of its words."""

import re
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from opinions.evaluation.examples import (
    ComparisonLabel,
    Contest,
    Example,
    MentionLabel,
    OpinionLabel,
)
from opinions.findings import KINDS, POLARITIES, Span
from opinions.languages.detection import prepare
from opinions.neural import heads
from opinions.text.words import tokenize

# Where an opinion is anchored is partly taste, so its neighbors are not told that they are wrong.
_LEEWAY = 3
_WHOLE_PRODUCT = re.compile(
    r"(laptop|computer|notebook|netbook|machine|product|macbook|mac|pc|unit|item)s?"
)
_PREFERRED = {None: heads.NEITHER, "subject": heads.SUBJECT, "object": heads.OBJECT}


@dataclass(frozen=True)
class Coverage:
    """What a source labels completely, so that the lack of a label means something."""

    features: tuple[str, ...] = ()
    targets: bool = False
    whole_product_targets: bool = True
    sides: bool = False


@dataclass
class Lesson:
    """`weights` is zero where nothing is known. `unplaced` flags hold somewhere in the text."""

    words: list[str]
    wanted: NDArray[np.float16]
    weights: NDArray[np.float16]
    grades: NDArray[np.float32] | None = None
    grades_are_soft: bool = False
    unplaced: list[tuple[int, int | None]] = field(default_factory=list)
    hints: NDArray[np.float16] | None = None


def lesson(example: Example, coverage: Coverage, most_words: int) -> Lesson:
    return _Builder(example, coverage).build(most_words)


class _Builder:
    def __init__(self, example: Example, coverage: Coverage) -> None:
        self.example, self.coverage = example, coverage
        self.cleaned = prepare(example.text).cleaned
        self.words, self.spans = tokenize(self.cleaned.text)
        self.wanted = np.zeros((len(self.words), heads.WORD_COLUMNS), np.float16)
        self.weights = np.zeros_like(self.wanted)
        self.unplaced: list[tuple[int, int | None]] = []

    def build(self, most: int) -> Lesson:
        example = self.example
        if example.opinions is not None:
            self.opinions(example.opinions)
        if example.mentions is not None:
            self.mentions(example.mentions)
        if example.comparisons is not None:
            self.comparisons(example.comparisons)
        if example.contest:
            self.contest(example.contest)
        grades = (
            np.isin(np.arange(1, 6), example.grades).astype(np.float32) if example.grades else None
        )
        return Lesson(
            self.words[:most],
            self.wanted[:most],
            self.weights[:most],
            grades,
            unplaced=self.unplaced,
        )

    def rows(self, span: Span | None) -> list[int]:
        if span is None:
            return []
        start, end = self.cleaned.cleaned(span)
        return [row for row, (first, last) in enumerate(self.spans) if first < end and last > start]

    def choose(self, rows: list[int] | slice, head: slice, choice: int, weight: float = 1) -> None:
        self.wanted[rows, head] = np.arange(head.stop - head.start) == choice
        self.weights[rows, head] = weight

    def delimit(self, rows: list[int], head: slice) -> None:
        self.choose(rows[:1], head, heads.BEGIN)
        self.choose(rows[1:], head, heads.INSIDE)

    def anchor(self, rows: list[int], column: int, polarity: int | None = None) -> None:
        if not rows:
            self.weights[self.wanted[:, column] == 0, column] = 0
            self.unplaced.append((column, polarity))
            return
        near = slice(max(0, rows[0] - _LEEWAY), rows[-1] + _LEEWAY + 1)
        self.weights[near, column] *= self.wanted[near, column] > 0
        self.wanted[rows, column], self.weights[rows, column] = 1, 1 / len(rows)

    def opinions(self, opinions: tuple[OpinionLabel, ...]) -> None:
        self.weights[:, [heads.FEATURE_LABELS.index(f) for f in self.coverage.features]] = 1
        if self.coverage.targets:
            self.choose(slice(None), heads.TARGET, heads.OUTSIDE)
            if not self.coverage.whole_product_targets:
                self.weights[
                    [bool(_WHOLE_PRODUCT.fullmatch(w)) for w in self.words], heads.TARGET
                ] = 0
        for opinion in opinions:
            rows = self.rows(opinion.anchor)
            share = 1 / max(1, len(rows))
            polarity = POLARITIES.index(opinion.polarity) if opinion.polarity else None
            if opinion.feature:
                self.anchor(rows, heads.FEATURE_LABELS.index(opinion.feature), polarity)
            if polarity is not None:
                self.choose(rows, heads.POLARITY, polarity, share)
            if self.coverage.targets and opinion.is_target:
                self.delimit(rows, heads.TARGET)
            if opinion.emphatic is not None and opinion.anchor:
                self.wanted[rows, heads.EMPHATIC] = opinion.emphatic
                self.weights[rows, heads.EMPHATIC] = share / 4
                self.choose(rows, heads.ABOUT, _about(opinion.anchor, opinion.owner), share)

    def mentions(self, mentions: tuple[MentionLabel, ...]) -> None:
        self.choose(slice(None), heads.MENTION, heads.OUTSIDE)
        for mention in mentions:
            rows = self.rows(mention.span)
            share = 1 / max(1, len(rows))
            self.delimit(rows, heads.MENTION)
            self.wanted[rows, heads.RIVAL], self.weights[rows, heads.RIVAL] = (
                mention.is_rival,
                share / 2,
            )
            self.choose(rows, heads.SIDE, heads.NEITHER, share)
            self.choose(rows, heads.OUTCOME, heads.UNDECIDED, share)

    def comparisons(self, comparisons: tuple[ComparisonLabel, ...]) -> None:
        self.weights[:, heads.CUE] = 1
        for comparison in reversed(comparisons):
            rows = self.rows(comparison.cue)
            share = 1 / max(1, len(rows))
            preferred = _PREFERRED[comparison.preferred]
            self.anchor(rows, heads.CUE.start)
            self.choose(rows, heads.PREFERRED, preferred, share)
            if comparison.kind:
                self.choose(rows, heads.KIND, KINDS.index(comparison.kind), share / 2)
            if comparison.feature:
                self.choose(
                    rows, heads.COMPARED, heads.FEATURE_LABELS.index(comparison.feature), share / 2
                )
            for side, span in (
                (heads.SUBJECT, comparison.subject),
                (heads.OBJECT, comparison.object),
            ):
                outcome = preferred and (heads.WINS if side == preferred else heads.LOSES)
                if named := self.rows(span):
                    self.choose(named, heads.SIDE, side, 1 / len(named))
                    self.choose(named, heads.OUTCOME, outcome, 1 / len(named))

    def contest(self, contest: Contest) -> None:
        if contest.winner is not None:
            self.anchor([], heads.CUE.start)
        for side, spans in enumerate((contest.first, contest.second)):
            won = heads.WINS if side == contest.winner else heads.LOSES
            for rows in filter(None, map(self.rows, spans)):
                outcome = heads.UNDECIDED if contest.winner is None else won
                self.choose(rows, heads.OUTCOME, outcome, 1 / len(rows) / len(spans))
                if contest.winner is not None:
                    self.delimit(rows, heads.MENTION)
                if contest.winner is not None and self.coverage.sides:
                    self.choose(
                        rows, heads.SIDE, (heads.SUBJECT, heads.OBJECT)[side], 0.5 / len(rows)
                    )


def _about(anchor: Span, owner: Span | None) -> int:
    if owner is None:
        return heads.REVIEWED
    return heads.PREVIOUS if owner[0] <= anchor[0] else heads.NEXT
