"""A text with what is known of its right analysis. None stands for what a corpus does not say."""

import hashlib
from dataclasses import dataclass

from opinions.findings import NEGATIVE, NEUTRAL, POSITIVE, Span

TRAIN, DEV, TEST = "train", "dev", "test"
OTHER = "other"
GRADES = {POSITIVE: (4, 5), NEUTRAL: (3,), NEGATIVE: (1, 2)}


@dataclass(frozen=True)
class OpinionLabel:
    """The anchor is the target, or else the words that best show an opinion that has none."""

    feature: str | None
    polarity: str | None
    anchor: Span | None
    is_target: bool = True
    emphatic: bool | None = None
    owner: Span | None = None


@dataclass(frozen=True)
class MentionLabel:
    span: Span
    is_rival: bool


@dataclass(frozen=True)
class ComparisonLabel:
    kind: str | None
    feature: str | None
    subject: Span | None
    object: Span | None
    preferred: str | None
    cue: Span | None


@dataclass(frozen=True)
class Contest:
    """Which of two sides a text prefers, if either. A side with no span is the unnamed product."""

    first: tuple[Span, ...]
    second: tuple[Span, ...]
    winner: int | None


@dataclass(frozen=True)
class Example:
    text: str
    split: str
    grades: tuple[int, ...] | None = None
    opinions: tuple[OpinionLabel, ...] | None = None
    mentions: tuple[MentionLabel, ...] | None = None
    comparisons: tuple[ComparisonLabel, ...] | None = None
    contest: Contest | None = None
    group: str = ""


def sha1(text: str) -> str:
    return hashlib.sha1(text.strip().encode(), usedforsecurity=False).hexdigest()


def hashed_split(key: str) -> str:
    """The split of a text whose corpus publishes none."""
    return TEST if int(sha1(key), 16) % 5 == 0 else TRAIN
