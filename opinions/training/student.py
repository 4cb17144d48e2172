"""The small, fast model that ships: a bidirectional LSTM over whole words."""

import multiprocessing
import random
import time
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from opinions.neural import heads
from opinions.neural.pieces import LETTER_BUCKETS, Pieces, rows_of
from opinions.training import curriculum, distill, vocabulary
from opinions.training.loss import batches, loss, padded
from opinions.training.targets import Lesson, lesson
from opinions.training.teacher import Teacher

MOST_WORDS = 220
ALIGNED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_HINT_WEIGHT = 0.006


@dataclass(frozen=True)
class Plan:
    width: int = 192
    hidden: int = 160
    layers: int = 2
    rounds: int = 8
    dropout: float = 0.2
    word_dropout: float = 0.04


def _main_directions(vectors: Tensor, count: int) -> Tensor:
    centered = vectors.float() - vectors.float().mean(0)
    values, directions = torch.linalg.eigh(centered.T @ centered)
    found = centered @ directions[:, -count:] / values[-count:] ** 0.25
    return found / found.std()


@torch.no_grad()
def piece_vectors(root: Path, work: Path, width: int, teacher: Teacher | None) -> Tensor:
    """What three models know of each piece: MiniLM aligns the languages, and the teacher knows the task."""
    rows = torch.tensor(vocabulary.load(root, work)[1])
    views = [
        AutoModel.from_pretrained(name).embeddings.word_embeddings.weight[rows]
        for name in (ALIGNED, vocabulary.PRETRAINED)
    ]
    if teacher:
        alone = torch.stack([torch.zeros_like(rows), rows, torch.full_like(rows, 2)], 1)
        views.append(
            torch.cat([teacher.encoder(part).last_hidden_state[:, 1] for part in alone.split(512)])
        )
    return _main_directions(torch.cat([_main_directions(view, width) for view in views], 1), width)


class Student(nn.Module):
    def __init__(self, pieces: Pieces, plan: Plan) -> None:
        super().__init__()
        self.plan, self.rows = plan, cache(lambda word: rows_of(word, pieces))
        self.table = nn.Parameter(
            torch.zeros(len(pieces) + LETTER_BUCKETS, plan.width), requires_grad=False
        )
        self.norm = nn.LayerNorm(plan.width)
        sizes = [plan.width] + [2 * plan.hidden] * (plan.layers - 1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, plan.hidden, batch_first=True, bidirectional=True) for size in sizes
        )
        self.mix = nn.Linear(2 * plan.hidden, 2 * plan.hidden)
        self.head = nn.Linear(2 * plan.hidden, heads.COLUMNS)
        self.hint = nn.Linear(2 * plan.hidden, distill.HINTS)
        with torch.no_grad():
            self.head.bias[heads.FEATURE] = self.head.bias[heads.CUE] = -5

    def _dropped(self, states: Tensor) -> Tensor:
        return states * nn.functional.dropout(
            states.new_ones(len(states), 1, states.shape[2]), self.plan.dropout, self.training
        )

    def forward(self, texts: list[list[str]]) -> Tensor:
        """Each word's state. Only the table's rows that were used, `self.used`, get a gradient."""
        words = {word: index for index, word in enumerate(dict.fromkeys(chain(*texts)))}
        rows, weights = zip(*map(self.rows, words), strict=True)
        self.used_rows, places = torch.tensor(list(chain(*rows))).unique(return_inverse=True)
        self.used = self.table[self.used_rows].requires_grad_()
        starts, shares = (
            torch.tensor(list(accumulate(map(len, rows), initial=0))[:-1]),
            torch.tensor(list(chain(*weights))),
        )
        vectors = self.norm(
            nn.functional.embedding_bag(
                places, self.used, starts, mode="sum", per_sample_weights=shares
            )
        )
        given = pad_sequence(
            [torch.tensor([words[word] for word in text]) for text in texts],
            batch_first=True,
            padding_value=-1,
        )
        kept = (given >= 0) & (torch.rand(given.shape) >= self.plan.word_dropout * self.training)
        states = nn.functional.embedding(given.clamp(min=0), vectors) * kept[..., None]
        with torch.autocast("cpu", torch.bfloat16):
            for index, layer in enumerate(self.layers):
                output = layer(self._dropped(states))[0]
                states = states + output if index else output
            states = self._dropped(states)
            return (states + self.mix(states).relu()).float()


class _RowOptimizer:
    """RMSProp with one scale for each row of the table, at the cost of the rows that a batch used."""

    def __init__(self, model: Student) -> None:
        self.model, self.squares, self.steps = (
            model,
            torch.zeros(len(model.table)),
            torch.zeros(len(model.table)),
        )

    @torch.no_grad()
    def step(self, rate: float) -> None:
        rows, gradient = self.model.used_rows, self.model.used.grad
        if gradient is not None:
            self.steps[rows] += 1
            self.squares[rows] = 0.98 * self.squares[rows] + 0.02 * gradient.square().mean(1)
            scale = (self.squares[rows] / (1 - 0.98 ** self.steps[rows])).sqrt() + 2e-5
            self.model.table.index_add_(0, rows, gradient / scale[:, None], alpha=-rate)


def _error(model: Student, batch: list[Lesson]) -> Tensor:
    states = model([x.words for x in batch])
    total = loss(model.head(states), batch)
    if taught := [index for index, x in enumerate(batch) if x.hints is not None]:
        hints = padded([x.hints for x in batch if x.hints is not None])
        misses = (model.hint(states[taught, : hints.shape[1]]) - hints).square().sum(-1)
        total = total + _HINT_WEIGHT * (misses * hints.any(-1)).sum()
    return total


def _learn(model: Student, root: Path, taught: list[Lesson], share: slice) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(share.start)
    dense = [value for value in model.parameters() if value.requires_grad]
    optimizer = torch.optim.AdamW(dense, weight_decay=0.03, betas=(0.9, 0.98), fused=True)
    rows, prepared, rounds = _RowOptimizer(model), cache(lesson), model.plan.rounds
    for number in range(rounds):
        started, total = time.time(), 0.0
        pairs = list(curriculum.round_of(root, "student", number))[share]
        lessons = taught[share] + [
            (prepared if example.group else lesson)(example, covers, MOST_WORDS)
            for example, covers in pairs
        ]
        steps = batches(
            lessons, 2500, lambda x: len(x.words), random.Random(f"{number} {share.start}")
        )
        for step, batch in enumerate(steps):
            progress = (number + step / len(steps)) / rounds
            rate = min(progress / 0.01 + 0.01, 1, (1 - progress) / 0.7)
            optimizer.param_groups[0]["lr"] = 2.2e-3 * rate
            error = _error(model, batch)
            (error / 100).backward()
            nn.utils.clip_grad_norm_(dense, 2, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            rows.step(1.2e-2 * rate)
            total += error.item()
        took = time.time() - started
        print(
            f"Student round {number + 1}: {len(steps)} steps, loss {total / len(lessons):.2f}, {took:.0f} s",
            flush=True,
        )


def train(root: Path, work: Path, plan: Plan, vectors: Tensor) -> Student:
    """Two processes update the same weights without locks, which uses two cores better than threads do."""
    torch.manual_seed(0)
    model = Student(Pieces(vocabulary.load(root, work)[0]), plan)
    model.table[: len(vectors)] = vectors
    model.share_memory()
    taught, fork = distill.lessons(work), multiprocessing.get_context("fork")
    learners = [
        fork.Process(target=_learn, args=(model, root, taught, slice(first, None, 2)))
        for first in (0, 1)
    ]
    for learner in learners:
        learner.start()
    for learner in learners:
        learner.join()
    if any(learner.exitcode for learner in learners):
        raise RuntimeError("A learner failed. Its error is above.")
    torch.save(model.state_dict(), work / "student.pt")
    return model.eval()
