"""Makes opinions of the network's output."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from opinions.findings import POLARITIES, Mention, Opinion, Span
from opinions.neural import heads
from opinions.neural.sheet import Sheet, Stretch, likeliest, peaks

_OTHER = len(heads.FEATURE_LABELS) - 1
_REACH = 25
_PAUSES = frozenset(",،;؛:\n")
_LEAST_CLAUSE = 3


@dataclass(frozen=True)
class Thresholds:
    """Chosen on texts set aside from training. A feature needs less where a target names it."""

    feature: float = 0.3
    feature_with_target: float = 0.2
    target: float = 0.45
    comparison: float = 0.3


@dataclass(slots=True)
class _Found:
    word: int
    feature: int
    strength: float
    target: Stretch | None
    polarity: int = 0
    about: Mention | None = None


def opinions(sheet: Sheet, least: Thresholds) -> tuple[Opinion, ...]:
    kept: dict[object, _Found] = {}
    for found in sorted(
        _anchors(sheet, least), key=lambda found: (found.target is None, -found.strength)
    ):
        signs = sheet.mean(found.target or (found.word, found.word + 1), heads.POLARITY)
        found.polarity = likeliest(signs)
        found.strength *= signs[found.polarity]
        found.about = _owner(sheet, found.word)
        # A sentence says a thing once, unless it has several targets.
        said = sheet.sentence(found.word), found.feature, found.polarity, found.about
        if kept.setdefault(said, found) is not found and found.target:
            kept[said, found.target] = found
    ordered = sorted(
        {id(found): found for found in kept.values()}.values(), key=lambda found: found.word
    )
    return tuple(
        _opinion(sheet, found, clause)
        for sentence, group in groupby(ordered, lambda found: sheet.sentence(found.word))
        for found, clause in _clauses(sheet, sentence, list(group))
    )


def _anchors(sheet: Sheet, least: Thresholds) -> list[_Found]:
    odds = sheet.odds[:, heads.FEATURE]
    found, in_target = [], set[int]()
    for target in sheet.delimited(heads.TARGET, least.target):
        in_target.update(range(*target))
        features = odds[target[0] : target[1]].max(0).tolist()
        best = likeliest(features)
        found.append(
            _Found(
                target[0],
                best if features[best] >= least.feature_with_target else _OTHER,
                features[best],
                target,
            )
        )
    by_feature: dict[int, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
    for word, feature in zip(
        *(axis.tolist() for axis in (odds > least.feature).nonzero()), strict=True
    ):
        if word not in in_target and feature != _OTHER and odds[word].argmax() == feature:
            by_feature[feature][0].append(word)
            by_feature[feature][1].append(float(odds[word, feature]))
    beside = {
        (f.feature, word) for f in found if f.target for word in (f.target[0] - 1, f.target[1])
    }
    for feature, run in by_feature.items():
        found += [
            _Found(word, feature, strength, None)
            for word, strength in peaks(*run)
            if (feature, word) not in beside
        ]
    return found


def _owner(sheet: Sheet, word: int) -> Mention | None:
    about = sheet.odds[word, heads.ABOUT].tolist()
    if about[heads.REVIEWED] > 0.5:
        return None
    before = [stretch for stretch in sheet.mentions if stretch[0] <= word][-1:]
    after = [stretch for stretch in sheet.mentions if word < stretch[0] < sheet.sentence(word)[1]][
        :1
    ]
    choices = before + after if about[heads.PREVIOUS] >= about[heads.NEXT] else after + before
    return sheet.mention(choices[0]) if choices else None


def _clauses(sheet: Sheet, sentence: Stretch, found: list[_Found]) -> list[tuple[_Found, Stretch]]:
    """Cuts a sentence between its opinions, so that no quote holds the opposite of its label."""
    cuts = [sentence[0]]
    for left, right in pairwise(found):
        if (cut := _cut(sheet, cuts[-1], left, right)) is not None:
            cuts.append(cut)
    stretches = list(pairwise([*cuts, sentence[1]]))
    return [(one, next(stretch for stretch in stretches if one.word < stretch[1])) for one in found]


def _cut(sheet: Sheet, start: int, left: _Found, right: _Found) -> int | None:
    language, between = (
        sheet.passage.language,
        range(left.target[1] if left.target else left.word + 1, right.word + 1),
    )
    differ = (left.polarity, left.about) != (right.polarity, right.about)
    for marks in (language.contrasts, _PAUSES, language.conjunctions if differ else ()):
        places = [
            at
            for at in between
            if sheet.words[at] in marks and (differ or at - start >= _LEAST_CLAUSE)
        ]
        is_bare = left.target and left.target[0] - start < 2
        if places and (places[-1] > between.start or (differ and not is_bare)):
            return places[-1]
    return None


def _target(sheet: Sheet, stretch: Stretch) -> Span:
    start, end = sheet.characters(stretch)
    attached = sheet.passage.language.attached
    conjunction = attached and attached.match(sheet.passage.text, start, end)
    return conjunction.end() if conjunction else start, end


def _opinion(sheet: Sheet, found: _Found, clause: Stretch) -> Opinion:
    anchor, language = found.target or (found.word, found.word + 1), sheet.passage.language
    first, end = max(clause[0], anchor[0] - _REACH), min(clause[1], anchor[1] + _REACH)
    while first < anchor[0] and (
        sheet.words[first] in language.contrasts or not sheet.words[first][0].isalnum()
    ):
        first += 1
    end = max(end - (sheet.words[end - 1] in _PAUSES), anchor[1])
    near = sheet.words[max(first, anchor[0] - 3) : anchor[1] + 4]
    intensity = 0.55 + 0.45 * float(sheet.odds[found.word, heads.EMPHATIC.start])
    intensity *= 0.6 if language.dilators.intersection(near) else 1
    polarity = POLARITIES[found.polarity]
    return Opinion(
        None if found.feature == _OTHER else heads.FEATURE_LABELS[found.feature],
        polarity,
        0.0 if polarity == "neutral" else round(intensity, 2),
        found.target and _target(sheet, found.target),
        sheet.characters((first, end)),
        found.about,
        round(found.strength, 3),
    )
