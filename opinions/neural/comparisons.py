"""Makes comparisons of the network's output."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product

from opinions.findings import KINDS, Comparison
from opinions.neural import heads
from opinions.neural.sheet import Sheet, Stretch, likeliest, peaks

_PREFERRED = (None, "subject", "object")
_UNNAMED: Sequence[Stretch | None] = (None,)
_MOST_A_SIDE = 3
_REACH = 35
Sides = tuple[list[Stretch], list[Stretch]]


def comparisons(sheet: Sheet, least: float) -> tuple[Comparison, ...]:
    odds = sheet.odds[:, heads.CUE.start]
    words = (odds > least).nonzero()[0]
    found: dict[object, Comparison] = {}
    for sentence, group in groupby(
        peaks(words.tolist(), odds[words].tolist()), lambda cue: sheet.sentence(cue[0])
    ):
        cues = _distinct(sheet, list(group))
        for word, strength in cues if not sheet.asks(sentence) else ():
            for one in _compared(sheet, sentence, word, strength, len(cues) == 1):
                found.setdefault((sentence, one.subject, one.object, one.feature), one)
    return tuple(found.values())


def _distinct(sheet: Sheet, cues: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """ "Sold ... no regrets" is two cues of one comparison. Each feature keeps its strongest."""
    by_feature: dict[int, tuple[int, float]] = {}
    for word, strength in sorted(cues, key=lambda cue: -cue[1]):
        by_feature.setdefault(int(sheet.odds[word, heads.COMPARED].argmax()), (word, strength))
    return sorted(by_feature.values())


def _sides(sheet: Sheet, sentence: Stretch, cue: int, is_alone: bool) -> Sides:
    """The mentions that the network calls subjects and objects, the nearest first."""
    earliest = sheet.sentence(max(0, sentence[0] - 1))[0]
    near = [
        m
        for m in sheet.mentions
        if max(earliest, cue - _REACH) <= m[0] < min(sentence[1], cue + _REACH)
    ]
    near.sort(key=lambda m: (m[0] < sentence[0], abs(m[0] - cue)))
    roles = {m: sheet.mean(m, heads.SIDE) for m in near}
    taking_part = [
        m for m in near if roles[m][heads.NEITHER] < (0.7 if m[0] >= sentence[0] else 0.5)
    ]
    subjects = [m for m in taking_part if roles[m][heads.SUBJECT] >= roles[m][heads.OBJECT]]
    objects = [m for m in taking_part if m not in subjects]
    pair = taking_part[:2]
    if len(pair) == 2 and not (subjects and objects) and _are_opposed(sheet, pair):
        first, second = (
            sorted(pair, key=lambda m: roles[m][heads.OBJECT] - roles[m][heads.SUBJECT])
            if is_alone
            else pair
        )
        return ([first], [second]) if subjects or is_alone else ([second], [first])
    most = _MOST_A_SIDE if is_alone else 1
    return _same_sentence_first(subjects, sentence)[:most], _same_sentence_first(objects, sentence)[
        :most
    ]


def _same_sentence_first(side: list[Stretch], sentence: Stretch) -> list[Stretch]:
    return [m for m in side if m[0] >= sentence[0]] or side[:1]


def _are_opposed(sheet: Sheet, pair: list[Stretch]) -> bool:
    """Two names with the same role stand together only if a mere "and" or comma parts them."""
    first, second = sorted(pair)
    between = sheet.words[first[1] : second[0]]
    outcomes = {likeliest(sheet.mean(m, heads.OUTCOME)) for m in pair}
    is_list = len(between) <= 2 and (
        not sheet.passage.language.conjunctions.isdisjoint(between)
        or "," in between
        or "or" in between
    )
    return not is_list or outcomes in ({heads.UNDECIDED}, {heads.WINS, heads.LOSES})


def _compared(
    sheet: Sheet, sentence: Stretch, cue: int, strength: float, is_alone: bool
) -> Iterator[Comparison]:
    subjects, objects = _sides(sheet, sentence, cue, is_alone)
    at = sheet.odds[cue]
    kind, feature = KINDS[at[heads.KIND].argmax()], int(at[heads.COMPARED].argmax())
    named = [*subjects, *objects]
    first = min(max(sentence[0], cue - _REACH), *(m[0] for m in named), cue)
    evidence = sheet.characters((first, min(sentence[1], cue + _REACH)))
    for subject, standard in product(subjects or _UNNAMED, objects or _UNNAMED):
        odds = _preference(sheet, at[heads.PREFERRED].tolist(), subject, standard, is_alone)
        # A guess is worse than no answer, so a side must be likelier than the other two choices together.
        choice = likeliest(odds) if max(odds) > 0.5 else heads.NEITHER
        yield Comparison(
            "gradable" if choice and kind == "equative" else kind,
            subject and sheet.mention(subject),
            standard and sheet.mention(standard),
            _PREFERRED[choice],
            heads.FEATURE_LABELS[feature] if feature < len(heads.FEATURE_LABELS) - 1 else None,
            evidence,
            round(strength * max(odds), 3),
        )


def _preference(
    sheet: Sheet,
    at_cue: list[float],
    subject: Stretch | None,
    standard: Stretch | None,
    is_alone: bool,
) -> list[float]:
    """The cue's view of who is preferred, averaged with each named side's view of whether it won."""
    views = [at_cue]
    if subject and is_alone:
        views.append(sheet.mean(subject, heads.OUTCOME))
    if standard and is_alone:
        undecided, wins, loses = sheet.mean(standard, heads.OUTCOME)
        views.append([undecided, loses, wins])
    return [sum(column) / len(views) for column in zip(*views, strict=True)]
