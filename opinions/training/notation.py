"""Reads the one-line label notation that data/README.md describes."""

import re

from opinions.evaluation.examples import (
    OTHER,
    TRAIN,
    ComparisonLabel,
    Example,
    MentionLabel,
    OpinionLabel,
)
from opinions.features import FEATURES
from opinions.findings import KINDS, Span

_FEATURE = "|".join((*FEATURES, OTHER))
_OPINION = re.compile(rf"({_FEATURE})(\+\+|--|[-+=]) (~?)(.+?)(?: @(.+))?")
_MENTION = re.compile(r"(name|rival) (.+)")
_COMPARISON = re.compile(rf"({'|'.join(KINDS)}) ({_FEATURE}) (.+?) ([<>=]) (.+?) ~(.+)")
_OFFSETS = re.compile(r"(\d+):(\d+)")
_POLARITIES = {"+": "positive", "-": "negative", "=": "neutral"}
_PREFERRED = {">": "subject", "<": "object", "=": None}


def occurrences(words: str, text: str) -> list[Span]:
    """Where the words stand in the text, as whole words if they ever do."""
    if offsets := _OFFSETS.fullmatch(words):
        return [(int(offsets[1]), int(offsets[2]))]
    for pattern in (rf"(?<!\w){re.escape(words)}(?!\w)", re.escape(words)):
        if found := [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]:
            return found
    raise ValueError(f"{words!r} is not in the text")


def _nearest(words: str | None, text: str, to: Span) -> Span | None:
    if words is None or words == "_":
        return None
    return min(occurrences(words, text), key=lambda span: abs(span[0] - to[0]))


def parse(text: str, grade: int, items: str) -> Example:
    opinions: list[OpinionLabel] = []
    comparisons: list[ComparisonLabel] = []
    mentions: list[MentionLabel] = []
    for item in filter(None, map(str.strip, items.split(";"))):
        if match := _OPINION.fullmatch(item):
            feature, sign, tilde, words, owner = match.groups()
            places = occurrences(words, text)
            taken = {opinion.anchor for opinion in opinions}
            anchor = next((place for place in places if place not in taken), places[0])
            about = _nearest(owner, text, anchor)
            polarity = _POLARITIES[sign[0]]
            opinions.append(
                OpinionLabel(feature, polarity, anchor, not tilde, len(sign) > 1, about)
            )
        elif match := _MENTION.fullmatch(item):
            mentions += [MentionLabel(s, match[1] == "rival") for s in occurrences(match[2], text)]
        elif match := _COMPARISON.fullmatch(item):
            kind, feature, subject, relation, standard, words = match.groups()
            cue = occurrences(words, text)[0]
            sides = _nearest(subject, text, cue), _nearest(standard, text, cue)
            comparisons.append(ComparisonLabel(kind, feature, *sides, _PREFERRED[relation], cue))
        else:
            raise ValueError(f"{item!r} is not an opinion, a mention or a comparison")
    named = [o.owner for o in opinions] + [s for c in comparisons for s in (c.subject, c.object)]
    mentions += [MentionLabel(span, False) for span in named if span]
    return Example(text, TRAIN, (grade,), tuple(opinions), _outermost(mentions), tuple(comparisons))


def _outermost(mentions: list[MentionLabel]) -> tuple[MentionLabel, ...]:
    """The name inside "my old Nokia" is no second mention."""
    kept: list[MentionLabel] = []
    for mention in sorted(mentions, key=lambda m: (m.span[0], -m.span[1], not m.is_rival)):
        if not kept or mention.span[0] >= kept[-1].span[1]:
            kept.append(mention)
    return tuple(kept)


def split_line(line: str) -> tuple[str, int, str]:
    """The text or its hash, the grade, and the items."""
    parts = [part.strip() for part in line.split("|")]
    if len(parts) != 3 or parts[1] not in {"1", "2", "3", "4", "5"}:
        raise ValueError("expected 'text | grade | items'")
    return parts[0], int(parts[1]), parts[2]
