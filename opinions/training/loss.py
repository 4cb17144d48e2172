"""Batches of lessons, and how far a network's output is from them."""

import random
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as nn
from torch.nn.utils.rnn import pad_sequence

from opinions.neural import heads
from opinions.training.targets import Lesson

_FAR_BELOW = -1e4


def batches(
    lessons: list[Lesson], size: int, length: Callable[[Lesson], int], rng: random.Random
) -> list[list[Lesson]]:
    """Texts of like length, about `size` positions a batch, in random order."""
    found: list[list[Lesson]] = [[]]
    for lesson in sorted((x for x in lessons if x.words), key=lambda x: (length(x), rng.random())):
        if found[-1] and length(lesson) * (len(found[-1]) + 1) > size:
            found.append([])
        found[-1].append(lesson)
    rng.shuffle(found)
    return found


def padded(arrays: list[np.ndarray]) -> Tensor:
    return pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True).float()


def word_mask(batch: list[Lesson]) -> Tensor:
    lengths = torch.tensor([len(lesson.words) for lesson in batch])
    return torch.arange(int(lengths.max())) < lengths[:, None]


def grade_logits(logits: Tensor, mask: Tensor) -> Tensor:
    attention = logits[..., heads.ATTENTION].masked_fill(~mask[..., None], _FAR_BELOW).softmax(1)
    return (attention * logits[..., heads.GRADE]).sum(1)


def probabilities(logits: Tensor) -> Tensor:
    choices = [logits[..., head].softmax(-1) for head in heads.CHOICES]
    return torch.cat([logits[..., heads.FLAGS].sigmoid(), *choices], -1)


def loss(logits: Tensor, batch: list[Lesson]) -> Tensor:
    """Summed over the batch's texts."""
    wanted, weights = padded([x.wanted for x in batch]), padded([x.weights for x in batch])
    mask = word_mask(batch)
    flags = logits[..., heads.FLAGS]
    total = nn.binary_cross_entropy_with_logits(
        flags, wanted[..., heads.FLAGS], weights[..., heads.FLAGS], reduction="sum"
    )
    logs = torch.cat([logits[..., head].log_softmax(-1) for head in heads.CHOICES], -1)
    total = total - (logs * (wanted * weights)[..., heads.FLAGS.stop :]).sum()
    return total + _unplaced_loss(logits, mask, batch) + _grade_loss(logits, mask, batch)


def _unplaced_loss(logits: Tensor, mask: Tensor, batch: list[Lesson]) -> Tensor:
    """The likeliest word answers for a label that has no place."""
    labels = [
        (i, column, -1 if sign is None else sign)
        for i, x in enumerate(batch)
        for column, sign in x.unplaced
    ]
    if not labels:
        return logits.new_zeros(())
    text, column, polarity = torch.tensor(labels).T
    signs = (
        logits[..., heads.POLARITY].log_softmax(-1)[text, :, polarity] * (polarity >= 0)[:, None]
    )
    scores = nn.logsigmoid(logits[text, :, column]) + signs
    return -scores.masked_fill(~mask[text], _FAR_BELOW).amax(1).sum()


def _grade_loss(logits: Tensor, mask: Tensor, batch: list[Lesson]) -> Tensor:
    known = [
        (index, x.grades, x.grades_are_soft)
        for index, x in enumerate(batch)
        if x.grades is not None
    ]
    if not known:
        return logits.new_zeros(())
    rows, grades, soft = zip(*known, strict=True)
    logs, wanted = (
        grade_logits(logits, mask)[list(rows)].log_softmax(-1),
        torch.from_numpy(np.stack(grades)),
    )
    any_allowed = logs.masked_fill(wanted == 0, _FAR_BELOW).logsumexp(-1)
    return -torch.where(torch.tensor(soft), (logs * wanted).sum(-1), any_allowed).sum()
