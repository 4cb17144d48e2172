"""The counting rules for one text: what it adds to which product's counts."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from opinions.credibility.phrases import tells_of_a_switch
from opinions.discovery.terms import term_of
from opinions.features import LOGISTICS, OVERALL
from opinions.findings import Comparison, Mention, Opinion, Reading, Span, sign_of
from opinions.names.linking import Linker

REVIEW, COMMENT = "review", "comment"
UNREAD, FAILED = 0, -1
UNKNOWN_FEATURE = "other"
_IDEAL_QUOTE_LENGTH = 70
# Below these, findings on texts set aside from training were wrong about as often as right.
_SURE, _SURE_WITHOUT_TARGET = 0.5, 0.35


class Kind(IntEnum):
    """What a ballot's feature, value and other product hold. The numbers are stored."""

    TEXT = 0  # "review" or "comment"; its grade, UNREAD or FAILED
    OPINION = 1  # a feature; -1, 0 or 1
    WIN = 2  # a feature; 1 in a review of the winner, -1 in one of the loser, else 0; the loser
    SWITCH = 3  # the writer moved to this product from the other
    HEARSAY = 4  # a feature; -1, 0 or 1; the product whose review says this
    NAMED = 5  # the other product is named in a text on this one
    LEFT_OUT = 6  # the reason
    TERM = 7  # a target that belongs to no built-in feature
    # Only totals have these:
    TREND = 8  # a month; an overall vote
    MONTH = 9  # a month, for each text
    LANGUAGE = 10
    SOURCE = 11


class Ballot(NamedTuple):
    product: int
    kind: int
    feature: str
    value: int = 0
    other: int = 0
    evidence: Span = (0, 0)
    target: Span | None = None
    clarity: int = 0


@dataclass(frozen=True)
class Voter:
    """`feature_of` gives a product's key for a feature or for a term, or None for an unknown term."""

    text: str
    is_comment: bool
    reading: Reading
    linker: Linker[int]
    feature_of: Callable[[int, str | None, str], str | None]

    def ballots(self) -> list[Ballot]:
        kind, grade = COMMENT if self.is_comment else REVIEW, self.reading.grade or UNREAD
        clarity = _clarity(abs(self.reading.score or 0), (0, len(self.text)))
        texts = [
            Ballot(product, Kind.TEXT, kind, grade, clarity=clarity)
            for product in self.linker.at_hand
        ]
        return [*texts, *self._opinions(), *self._wins(), *self._names()]

    def _opinions(self) -> Iterator[Ballot]:
        by_owner: dict[int | None, list[Opinion]] = defaultdict(list)
        for opinion in filter(_is_sure, self.reading.opinions):
            by_owner[self.linker.owner(opinion)].append(opinion)
        for owner, opinions in by_owner.items():
            if owner in self.linker.at_hand and owner is not None:
                yield from self._features(owner, opinions)
            elif owner is not None:
                for feature, alike in self._by_feature(owner, opinions).items():
                    yield _ballot(owner, Kind.HEARSAY, feature, alike, self.linker.unnamed or 0)
        for product in self.linker.at_hand:
            yield from self._overall(
                product, [o for o in by_owner[product] if o.feature not in LOGISTICS]
            )

    def _term(self, opinion: Opinion) -> str:
        return (
            term_of(self.text[slice(*opinion.target)])
            if opinion.target and not opinion.feature
            else ""
        )

    def _by_feature(self, product: int, opinions: list[Opinion]) -> dict[str, list[Opinion]]:
        grouped = defaultdict(list)
        for opinion in opinions:
            if feature := self.feature_of(product, opinion.feature, self._term(opinion)):
                grouped[feature].append(opinion)
        return grouped

    def _features(self, product: int, opinions: list[Opinion]) -> Iterator[Ballot]:
        for feature, alike in self._by_feature(product, opinions).items():
            if feature != OVERALL:
                yield _ballot(product, Kind.OPINION, feature, alike)
        for term in {self._term(opinion) for opinion in opinions if sign_of(opinion.polarity)} - {
            ""
        }:
            yield Ballot(product, Kind.TERM, term)

    def _overall(self, product: int, opinions: list[Opinion]) -> Iterator[Ballot]:
        if self.is_comment:
            if opinions:
                yield _ballot(product, Kind.OPINION, OVERALL, opinions)
        elif self.reading.polarity and (opinions or not any(map(_is_sure, self.reading.opinions))):
            value, whole = sign_of(self.reading.polarity), (0, len(self.text))
            agreeing = [o for o in opinions if sign_of(o.polarity) == value]
            best = max(agreeing, key=lambda o: (o.feature == OVERALL, o.confidence), default=None)
            span = best.evidence if best and value else whole
            clarity = _clarity(
                abs(self.reading.score or 0) * (best.confidence if best else 0.5), span
            )
            yield Ballot(product, Kind.OPINION, OVERALL, value, 0, span, None, clarity)

    def _wins(self) -> Iterator[Ballot]:
        found: dict[tuple[int, int, str], Comparison] = {}
        for comparison in self.reading.comparisons:
            subject, standard = self.linker.sides(comparison)
            if (
                subject is not None
                and standard is not None
                and comparison.preferred
                and comparison.confidence >= _SURE
            ):
                winner, loser = (
                    (subject, standard)
                    if comparison.preferred == "subject"
                    else (standard, subject)
                )
                feature = self.feature_of(winner, comparison.feature, "") or UNKNOWN_FEATURE
                found.setdefault((winner, loser, feature), comparison)
        reviewed = None if self.is_comment else self.linker.unnamed
        for (winner, loser, feature), comparison in found.items():
            if (loser, winner, feature) not in found:
                home, span = (reviewed == winner) - (reviewed == loser), comparison.evidence
                win = Ballot(
                    winner,
                    Kind.WIN,
                    feature,
                    home,
                    loser,
                    span,
                    None,
                    _clarity(comparison.confidence, span),
                )
                yield win
                if (
                    feature == OVERALL
                    and comparison.preferred == "subject"
                    and tells_of_a_switch(self.text[slice(*span)])
                ):
                    yield win._replace(kind=Kind.SWITCH, value=0)

    def _names(self) -> Iterator[Ballot]:
        named = {
            self.linker.product(mention): mention.span for mention in mentions_of(self.reading)
        }
        for other, span in named.items():
            if other is not None and other not in self.linker.at_hand:
                yield from (
                    Ballot(product, Kind.NAMED, "", 0, other, span)
                    for product in self.linker.at_hand
                )


def _is_sure(opinion: Opinion) -> bool:
    """A guess is no vote. Most are plain facts: "it came with a case"."""
    return opinion.confidence >= (
        _SURE if not opinion.feature else 0 if opinion.target else _SURE_WITHOUT_TARGET
    )


def mentions_of(reading: Reading) -> list[Mention]:
    sides = [
        side
        for comparison in reading.comparisons
        for side in (comparison.subject, comparison.object)
    ]
    return list(
        dict.fromkeys(filter(None, (*(opinion.about for opinion in reading.opinions), *sides)))
    )


def _ballot(
    product: int, kind: Kind, feature: str, opinions: list[Opinion], other: int = 0
) -> Ballot:
    """One vote from a text's opinions on a feature. Praise and blame together make it neutral."""
    signs = {sign_of(opinion.polarity) for opinion in opinions}
    if not {-1, 1} <= signs:
        best = max(
            (o for o in opinions if sign_of(o.polarity) == sum(signs)), key=lambda o: o.confidence
        )
        clarity = _clarity(best.confidence * (1 if best.target else 0.9), best.evidence)
        return Ballot(
            product, kind, feature, sum(signs), other, best.evidence, best.target, clarity
        )
    span = min(o.evidence[0] for o in opinions), max(o.evidence[1] for o in opinions)
    return Ballot(product, kind, feature, 0, other, span, opinions[0].target, _clarity(0.5, span))


def _clarity(confidence: float, span: Span) -> int:
    """From 0 to 100: sure, and neither a bare word nor a paragraph."""
    length = max(1, span[1] - span[0])
    fit = min(length, _IDEAL_QUOTE_LENGTH) / max(length, _IDEAL_QUOTE_LENGTH)
    return round(100 * confidence * (0.8 + 0.2 * fit))
