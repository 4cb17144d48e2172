"""Keeps the pretrained subword pieces that Tarjih's languages use."""

import json
import re
from collections import Counter
from pathlib import Path

from huggingface_hub import hf_hub_download

from opinions.languages.detection import prepare
from opinions.neural.pieces import Pieces
from opinions.text.words import tokenize
from opinions.training import curriculum, sources

PRETRAINED = "FacebookAI/xlm-roberta-base"
_ARABIC_OR_SYMBOL = re.compile(r"▁?[\u0621-\u06d3]+|▁?[a-z\d]|[^\w\s]|▁")


def load(root: Path, work: Path) -> tuple[list[tuple[str, float]], list[int]]:
    """The kept pieces with their log probabilities, and each one's row in the pretrained model."""
    path = work / "vocabulary.json"
    if not path.exists():
        path.write_text(json.dumps(_choose(root)))
    kept = json.loads(path.read_text())
    return [(piece, score) for piece, score, _ in kept], [row for _, _, row in kept]


def _choose(root: Path) -> list[tuple[str, float, int]]:
    model = json.loads(Path(hf_hub_download(PRETRAINED, "tokenizer.json")).read_text("utf-8"))[
        "model"
    ]
    everything = [(piece, score, row) for row, (piece, score) in enumerate(model["vocab"])][
        model["unk_id"] :
    ]
    words: Counter[str] = Counter()
    for name in curriculum.PUBLIC:
        for example in sources.public(root, name):
            words.update(tokenize(prepare(example.text).cleaned.text)[0])
    cut = Pieces([entry[:2] for entry in everything])
    used: Counter[int] = Counter()
    for word, count in words.items():
        used.update(dict.fromkeys(cut(word), count))
    return [
        entry
        for index, entry in enumerate(everything)
        if index == 0 or used[index] >= 2 or _ARABIC_OR_SYMBOL.fullmatch(entry[0])
    ]
