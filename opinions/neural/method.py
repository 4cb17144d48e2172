from functools import cache
from pathlib import Path

from opinions.findings import NEGATIVE, NEUTRAL, POSITIVE, Comparison, Opinion, Reading
from opinions.method import Method, Passage
from opinions.neural import ngrams
from opinions.neural.comparisons import comparisons
from opinions.neural.network import WEIGHTS, Network
from opinions.neural.opinions import Thresholds, opinions
from opinions.neural.sheet import Sheet
from opinions.text.words import tokenize

_network = cache(Network)
_CHOSEN = Thresholds()
_RULES = 1


class Neural(Method):
    """Reads opinions, comparisons and the overall grade in one pass of a recurrent network.

    Parameters
    ----------
    weights : Path
        A folder that `python -m opinions.training` wrote.
    thresholds : Thresholds
        How sure the network must be before a finding is reported.
    """

    name = "neural"
    # The rules' number, then the weights'. Stored findings of any other version are made again.
    version = f"{_RULES}.{(WEIGHTS / 'version').read_text().strip()}"

    def __init__(self, weights: Path = WEIGHTS, thresholds: Thresholds = _CHOSEN) -> None:
        self.weights = weights
        self.thresholds = thresholds

    def read_passage(self, passage: Passage) -> Reading:
        words, spans = tokenize(passage.text)
        if not words:
            return Reading(passage.language.code, NEUTRAL, 0.0, 3)
        by_word, grades = _network(self.weights)(words)
        sheet = Sheet(passage, words, spans, by_word)
        compared = comparisons(sheet, self.thresholds.comparison)
        said = tuple(
            o
            for o in opinions(sheet, self.thresholds)
            if not any(_contradicts(c, o) for c in compared)
        )
        return Reading(
            passage.language.code,
            *_overall(ngrams.mixed(grades, words, self.weights), said),
            said,
            compared,
        )


def _contradicts(comparison: Comparison, opinion: Opinion) -> bool:
    """In "the S24 has a sharper screen than this", the praise is not the reviewed product's."""
    if (
        opinion.about
        or not comparison.preferred
        or bool(comparison.subject) == bool(comparison.object)
    ):
        return False
    has_won = getattr(comparison, comparison.preferred) is None
    is_there = comparison.evidence[0] <= opinion.evidence[0] < comparison.evidence[1]
    is_unsure = opinion.confidence < comparison.confidence
    return (
        is_there
        and is_unsure
        and opinion.feature == comparison.feature
        and opinion.polarity == (NEGATIVE if has_won else POSITIVE)
    )


def _overall(odds: list[float], said: tuple[Opinion, ...]) -> tuple[str, float, int]:
    """The polarity, the score and the grade, which never disagree.

    Neutral must be likelier than not, and is never a text of several opinions that all point one way.
    """
    sides = {opinion.polarity for opinion in said}
    is_one_sided = len(said) > 1 and sides in ({POSITIVE}, {NEGATIVE})
    negative, positive = odds[0] + odds[1], odds[3] + odds[4]
    strong = (odds[4] + odds[3] / 2) - (odds[0] + odds[1] / 2)
    if odds[2] > 0.5 and not is_one_sided:
        return NEUTRAL, round(strong, 3), 3
    if positive >= negative:
        return POSITIVE, round(max(strong, 0.001), 3), 5 if odds[4] >= odds[3] else 4
    return NEGATIVE, round(min(strong, -0.001), 3), 1 if odds[0] >= odds[1] else 2
