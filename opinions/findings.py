"""What a method finds in a text, before any name is tied to a product."""

from dataclasses import dataclass

# Half-open code-point offsets into the text as given.
Span = tuple[int, int]

POSITIVE, NEGATIVE, NEUTRAL = POLARITIES = ("positive", "negative", "neutral")
KINDS = ("gradable", "equative", "superlative", "non-gradable")


@dataclass(frozen=True, slots=True)
class Mention:
    """Words that stand for a product. A rival's ("my old Nokia") rule out the one under review."""

    words: str
    span: Span
    is_rival: bool = False


@dataclass(frozen=True, slots=True)
class Opinion:
    """With no `about`, the opinion is on the product under review."""

    feature: str | None
    polarity: str
    intensity: float
    target: Span | None
    evidence: Span
    about: Mention | None = None
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Comparison:
    """A side that is None is not named: it is the product under review, or no product at all."""

    kind: str
    subject: Mention | None
    object: Mention | None
    preferred: str | None
    feature: str | None
    evidence: Span
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Reading:
    """The three overall values are None for a language that the method does not read."""

    language: str
    polarity: str | None = None
    score: float | None = None
    grade: int | None = None
    opinions: tuple[Opinion, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    reasons: tuple[str, ...] = ()


def polarity_of(score: float) -> str:
    return POSITIVE if score > 0 else NEGATIVE if score < 0 else NEUTRAL


def grade_of(score: float) -> int:
    """Five classes for a score from -1 to 1, cut as Dalal and Zaveri cut them."""
    if score == 0:
        return 3
    return 1 if score <= -0.5 else 2 if score < 0 else 4 if score <= 0.5 else 5


def sign_of(polarity: str | None) -> int:
    return (polarity == POSITIVE) - (polarity == NEGATIVE)
