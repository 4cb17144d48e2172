"""How much of each source the teacher and the student see in a round."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from opinions.evaluation.corpora.aspects import SCORED_CATEGORIES
from opinions.evaluation.examples import TRAIN, Example
from opinions.languages import LANGUAGES
from opinions.languages.detection import prepare
from opinions.neural.heads import FEATURE_LABELS
from opinions.training import sources
from opinions.training.augment import Augmenter
from opinions.training.targets import Coverage

COMPLETE = Coverage(FEATURE_LABELS, targets=True)
_PHONE = Coverage(tuple(set(SCORED_CATEGORIES.values())))
_LAPTOP = Coverage(("battery", "display", "keyboard"))


@dataclass(frozen=True)
class Share:
    """Passes over the source in one round."""

    teacher: float
    student: float
    coverage: Coverage = Coverage()


OWN = Share(0.3, 2, COMPLETE)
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
    "phones": Share(0.015, 0.5),
    "amazon-stars": Share(0.005, 0.3),
    "pros-cons": Share(0.003, 0.1),
    "sentube": Share(0.005, 0.1),
    "daraz": Share(0.01, 0.3),
    "prod": Share(0.1, 1),
    "restaurants": Share(0.005, 0.3),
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


def own(root: Path) -> dict[str, list[Example]]:
    """The project's own labels, by language."""
    texts = {code: sources.written(root, code) for code in LANGUAGES}
    for example in sources.labelled(root):
        if language := prepare(example.text).language:
            texts[language.code].append(example)
    return texts


def augmented(root: Path, passes: float, number: int) -> Iterator[Example]:
    for examples in own(root).values():
        training = [example for example in examples if example.split == TRAIN]
        yield from map(Augmenter(training, random.Random(number)), draw(examples, passes, number))


def round_of(root: Path, learner: str, number: int) -> Iterator[tuple[Example, Coverage]]:
    for example in augmented(root, getattr(OWN, learner), number):
        yield example, COMPLETE
    for name, share in PUBLIC.items():
        for example in draw(sources.public(root, name), getattr(share, learner), number):
            yield replace(example, group=name), share.coverage
