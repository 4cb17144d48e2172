"""How much of each source the teacher and the student see in a round."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from opinions.evaluation.corpora.aspects import SCORED_CATEGORIES
from opinions.evaluation.examples import TRAIN, Example
from opinions.languages import LANGUAGES
from opinions.languages.detection import prepare
from opinions.neural.heads import FEATURE_LABELS
from opinions.training import sources
from opinions.training.augment import Augmenter
from opinions.training.patterns import Patterns
from opinions.training.targets import Coverage

COMPLETE = Coverage(FEATURE_LABELS, targets=True)
_PARTIAL = Coverage()
_PHONE = Coverage(tuple(set(SCORED_CATEGORIES.values())))
_LAPTOP = Coverage(("battery", "display", "keyboard"))


@dataclass(frozen=True)
class Share:
    """Passes over the source in one round."""

    teacher: float
    student: float
    coverage: Coverage = _PARTIAL


OWN = Share(0.3, 2.5, COMPLETE)
PATTERNED_TEXTS = 12_000  # For each language, in each of the student's rounds.
# From this round on, the teacher spends its time on features and comparisons in the project's own terms.
_FOCUS_FROM, _FOCUS_OWN, _FOCUS_OTHERS = 6, 1.5, 0.3
PUBLIC = {
    "m-absa-phone-en": Share(0.5, 2, _PHONE),
    "m-absa-phone-ar": Share(0.5, 2, _PHONE),
    "m-absa-laptop-ar": Share(0.1, 0.5, _LAPTOP),
    "acos": Share(0.1, 0.5, _LAPTOP),
    "semeval-laptops": Share(0.4, 2, Coverage(targets=True, whole_product_targets=False)),
    "arabic-hotels": Share(0.15, 1, Coverage(targets=True)),
    "dmaste": Share(0.04, 0.2, Coverage(targets=True)),
    "amazon-eg": Share(0.05, 0.5),
    "camera-coqe": Share(0.25, 1),
    "compsent": Share(0.15, 1, Coverage(sides=True)),
    "pixie": Share(0.15, 1),
    "phones": Share(0.015, 0.35),
    "amazon-stars": Share(0.005, 0.25),
    "pros-cons": Share(0.003, 0.1),
    "sentube": Share(0.005, 0.1),
    "daraz": Share(0.01, 0.3),
    "prod": Share(0.1, 1),
    "restaurants": Share(0.005, 0.2),
    "arabic-apps": Share(0.01, 0.4),
    "sau18": Share(0.07, 1),
    "urdu-products": Share(0.01, 0.2),
    "ruecd": Share(0.04, 0.7),
}


def draw(examples: list[Example], passes: float, number: int) -> list[Example]:
    """Round `number`'s stretch of an endless walk through the training texts."""
    pool = [example for example in examples if example.split == TRAIN]
    random.Random(0).shuffle(pool)
    count = round(len(pool) * passes)
    return [pool[index % len(pool)] for index in range(number * count, (number + 1) * count)]


@cache
def own(root: Path) -> dict[str, list[Example]]:
    """The project's own labels, by language."""
    texts = {code: sources.written(root, code) for code in LANGUAGES}
    for example in sources.labelled(root):
        if language := prepare(example.text).language:
            texts[language.code].append(example)
    return texts


def augmented(root: Path, passes: float, number: int) -> Iterator[Example]:
    for code, examples in own(root).items():
        training = [example for example in examples if example.split == TRAIN]
        yield from map(
            Augmenter(training, LANGUAGES[code], random.Random(number)),
            draw(examples, passes, number),
        )


def patterned(root: Path, number: int) -> Iterator[Example]:
    for code, examples in own(root).items():
        rng, patterns = random.Random(number), Patterns(sources.DATA / f"patterns/{code}.txt")
        augment = Augmenter(
            [example for example in examples if example.split == TRAIN], LANGUAGES[code], rng
        )
        for frame in rng.choices(patterns.frames, k=PATTERNED_TEXTS):
            with suppress(ValueError):  # A filler now and then does not fit its frame.
                if not sources.is_held_out(
                    root, example := patterns.fill(frame, augment.names, rng)
                ):
                    yield augment(example)


def round_of(root: Path, learner: str, number: int) -> Iterator[tuple[Example, Coverage]]:
    """A public text carries its source as its group, and is the same in every round."""
    is_focused = learner == "teacher" and number >= _FOCUS_FROM
    for example in augmented(
        root, getattr(OWN, learner) * (_FOCUS_OWN if is_focused else 1), number
    ):
        yield example, COMPLETE
    if learner == "student":
        yield from ((example, COMPLETE) for example in patterned(root, number))
    for name, share in PUBLIC.items():
        passes = getattr(share, learner) * (
            _FOCUS_OTHERS if is_focused and share.coverage != _PHONE else 1
        )
        for example in draw(sources.public(root, name), passes, number):
            yield replace(example, group=name), share.coverage
