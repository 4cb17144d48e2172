"""The slow, accurate model: XLM-RoBERTa with Tarjih's output heads."""

import random
import time
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from opinions.neural import heads
from opinions.neural.pieces import Pieces
from opinions.training import curriculum, vocabulary
from opinions.training.loss import batches, loss
from opinions.training.targets import Lesson, lesson

ROUNDS = 9
MOST_WORDS = 110
# The top layers add little once fine-tuned, and the bottom ones need not move.
_LAYERS, _FROZEN_LAYERS = 10, 2
_START, _PADDING, _END = 0, 1, 2
_MOST_PIECES = 500


class Teacher(nn.Module):
    def __init__(self, root: Path, work: Path) -> None:
        super().__init__()
        kept, rows = vocabulary.load(root, work)
        cut = Pieces(kept)
        self.pieces = cache(lambda word: [rows[piece] for piece in cut(word)[:8]])
        self.encoder = AutoModel.from_pretrained(
            vocabulary.PRETRAINED,
            num_hidden_layers=_LAYERS,
            add_pooling_layer=False,
            hidden_dropout_prob=0,
            attention_probs_dropout_prob=0,
        )
        for frozen in (self.encoder.embeddings, self.encoder.encoder.layer[:_FROZEN_LAYERS]):
            frozen.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, heads.COLUMNS)
        with torch.no_grad():
            self.head.weight.mul_(0.2)
            self.head.bias[heads.FEATURE] = self.head.bias[heads.CUE] = -5

    def length(self, text: Lesson) -> int:
        return sum(len(self.pieces(word)) for word in text.words) + 2

    def states(self, texts: list[list[str]]) -> Tensor:
        """Each word's state is the mean of its pieces'."""
        ids, owners = [], []
        for words in texts:
            pieces = [(p, row) for row, word in enumerate(words) for p in self.pieces(word)][
                :_MOST_PIECES
            ]
            ids.append(torch.tensor([_START, *(piece for piece, _ in pieces), _END]))
            owners.append(torch.tensor([-1, *(row for _, row in pieces), -1]))
        given = pad_sequence(ids, batch_first=True, padding_value=_PADDING)
        owner = pad_sequence(owners, batch_first=True, padding_value=-1)
        pooling = (owner[:, None, :] == torch.arange(max(map(len, texts)))[None, :, None]).float()
        with torch.autocast("cpu", torch.bfloat16):
            hidden = self.encoder(given, attention_mask=given != _PADDING).last_hidden_state
        return torch.bmm(pooling / pooling.sum(-1, keepdim=True).clamp(min=1), hidden.float())


def train(root: Path, work: Path) -> Teacher:
    """Goes on from the last finished round."""
    torch.manual_seed(0)
    model, checkpoint = Teacher(root, work), work / "teacher.pt"
    learning = {name: value for name, value in model.named_parameters() if value.requires_grad}
    body = [value for name, value in learning.items() if name.startswith("encoder")]
    optimizer = torch.optim.AdamW(
        [{"params": body}, {"params": model.head.parameters()}], betas=(0.9, 0.98), fused=True
    )
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["rounds"]
    for number in range(done, ROUNDS):
        lessons = [
            lesson(*pair, MOST_WORDS) for pair in curriculum.round_of(root, "teacher", number)
        ]
        steps, started, total = (
            batches(lessons, 800, model.length, random.Random(number)),
            time.time(),
            0.0,
        )
        for step, batch in enumerate(steps):
            progress = (number + step / len(steps)) / ROUNDS
            for group, peak in zip(optimizer.param_groups, (7e-5, 1e-3), strict=True):
                group["lr"] = peak * min(progress / 0.02 + 0.01, 1, (1 - progress) / 0.6)
            error = loss(model.head(model.states([x.words for x in batch])), batch)
            (error / 30).backward()
            nn.utils.clip_grad_norm_(learning.values(), 5, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            total += error.item()
        torch.save(
            {"model": learning, "optimizer": optimizer.state_dict(), "rounds": number + 1},
            checkpoint,
        )
        took = time.time() - started
        print(
            f"Teacher round {number + 1}: {len(steps)} steps, loss {total / len(lessons):.2f}, {took:.0f} s",
            flush=True,
        )
    return model.eval()
