"""Lets the teacher label far more text than has labels."""

import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from opinions.neural import heads
from opinions.training import curriculum, sources
from opinions.training.loss import batches, grade_logits, probabilities, word_mask
from opinions.training.targets import Coverage, Lesson, lesson
from opinions.training.teacher import MOST_WORDS, Teacher

HINTS = 96
# Passes over each source, the most useful first.
_POOL = {
    "m-absa-phone-en": 1, "m-absa-phone-ar": 1, "phones": 0.4, "daraz": 0.7, "prod": 1, "amazon-eg": 1,
    "m-absa-laptop-ar": 1, "acos": 1, "semeval-laptops": 1, "pros-cons": 0.25, "youtube": 0.6, "pixie": 0.6,
    "camera-coqe": 1, "compsent": 0.4, "arabic-apps": 0.4, "arabic-hotels": 0.5, "restaurants": 0.1, "sau18": 0.4,
    "urdu-products": 0.15, "ruecd": 0.2, "amazon-stars": 0.15, "sentube": 0.2,
}  # fmt: skip


def _weights(wanted: Tensor) -> Tensor:
    """A head matters at a word as far as the teacher finds there what the head describes."""
    anchor = torch.maximum(
        wanted[..., heads.FEATURE].amax(-1), 1 - wanted[..., heads.TARGET.start]
    )[..., None]
    mention, cue = 1 - wanted[..., heads.MENTION.start, None], wanted[..., heads.CUE]
    weights = torch.ones_like(wanted)
    for found, described in (
        (anchor, (heads.POLARITY, heads.ABOUT, heads.EMPHATIC)),
        (mention, (heads.RIVAL, heads.SIDE, heads.OUTCOME)),
        (cue, (heads.KIND, heads.PREFERRED, heads.COMPARED)),
    ):
        for head in described:
            weights[..., head] = found
    return weights


def _projection(teacher: Teacher, root: Path) -> tuple[Tensor, Tensor]:
    """The mean of the teacher's states, and their main directions. The student learns those as hints."""
    texts = [
        lesson(example, Coverage(), MOST_WORDS) for example in curriculum.augmented(root, 0.04, 0)
    ]
    groups = batches(texts, 2000, teacher.length, random.Random(0))
    states = torch.cat(
        [teacher.states([x.words for x in batch])[word_mask(batch)] for batch in groups]
    )
    _, _, directions = torch.linalg.svd(states - states.mean(0), full_matrices=False)
    spread = ((states - states.mean(0)) @ directions[:HINTS].T).std(0)
    return states.mean(0), directions[:HINTS].T / (spread * spread.mean()).sqrt()


@torch.inference_mode()
def label(teacher: Teacher, root: Path, work: Path) -> None:
    """Goes on from the last finished source."""
    teacher.encoder.bfloat16()
    if not (work / "projection.pt").exists():
        torch.save(_projection(teacher, root), work / "projection.pt")
    mean, directions = torch.load(work / "projection.pt")
    for name in (name for name in _POOL if not (work / f"taught-{name}.pt").exists()):
        texts = [
            lesson(example, Coverage(), MOST_WORDS)
            for example in curriculum.draw(sources.public(root, name), _POOL[name], 0)
        ]
        words, columns, grades = [], [], []
        for batch in batches(texts, 1500, teacher.length, random.Random(0)):
            states, mask = teacher.states([x.words for x in batch]), word_mask(batch)
            logits = teacher.head(states)
            words += [x.words for x in batch]
            columns.append(
                torch.cat([probabilities(logits), (states - mean) @ directions], -1)[mask].half()
            )
            grades.append(grade_logits(logits, mask).softmax(-1))
        torch.save((words, torch.cat(columns), torch.cat(grades)), work / f"taught-{name}.pt")
        print(f"Labelled {len(words):,} texts of {name}", flush=True)


def lessons(work: Path) -> list[Lesson]:
    taught = []
    for path in sorted(work.glob("taught-*.pt")):
        words, columns, grades = torch.load(path)
        wanted, hints = columns[:, : heads.WORD_COLUMNS], columns[:, heads.WORD_COLUMNS :]
        edges = np.cumsum([len(text) for text in words])[:-1]
        parts = (np.split(array.numpy(), edges) for array in (wanted, _weights(wanted), hints))
        taught += [
            Lesson(text, want, weigh, grade, grades_are_soft=True, hints=hint)
            for text, grade, want, weigh, hint in zip(words, grades.numpy(), *parts, strict=True)
        ]
    return taught
