"""Runs the shipped network. Each text runs alone, so no other text can change its result."""

import gzip
import json
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from opinions.neural.pieces import Pieces, rows_of

WEIGHTS = Path(__file__).with_name("weights")
Floats = NDArray[np.float32]
_REMEMBERED_WORDS = 40_000


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # One text is too small to share among threads. Callers run several texts at once instead.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Network:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._pieces = Pieces(json.loads(gzip.decompress((folder / "pieces.json.gz").read_bytes())))
        self._words, self._text = _session(folder / "words.onnx"), _session(folder / "text.onnx")
        self._vector = lru_cache(maxsize=_REMEMBERED_WORDS)(self._look_up)

    def _look_up(self, word: str) -> bytes:
        rows, weights = rows_of(word, self._pieces)
        given = {"rows": np.array(rows, np.int64), "weights": np.array(weights, np.float32)}
        return bytes(self._words.run(None, given)[0].tobytes())

    def __call__(self, words: list[str]) -> tuple[Floats, Floats]:
        """Each word's probabilities, in the columns of `heads`, and those of the text's five grades."""
        vectors = np.frombuffer(b"".join(map(self._vector, words)), np.float32).reshape(
            len(words), 1, -1
        )
        by_word, grades = self._text.run(None, {"vectors": vectors})
        return by_word, grades
