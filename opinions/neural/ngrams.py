"""A linear model over words and pairs of words, whose view of the grade is mixed with the network's.

It remembers rare words and phrases that the small network has no room for.
"""

from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from opinions.neural.network import Floats

BUCKETS = 2**20
FILE = "ngrams.npz"
STEP = 1 / 16
# The columns hold log odds: positive against negative, 5 against 4, and 1 against 2. This spreads them over the grades.
_TO_GRADES = np.array([[-0.5, -0.5, 0, 0.5, 0.5], [0, 0, 0, -0.5, 0.5], [0.5, -0.5, 0, 0, 0]])
_NETWORKS_SAY, _OWN_SAY = 0.75, 0.4


def buckets(words: list[str]) -> NDArray[np.int64]:
    hashes = np.array([crc32(word.encode()) for word in words], np.int64)
    return np.unique(np.concatenate([hashes, hashes[:-1] * 1_000_003 + hashes[1:] + 1]) % BUCKETS)


@cache
def _weights(folder: Path) -> NDArray[np.int8]:
    return np.asarray(np.load(folder / FILE)["weights"], np.int8)


def mixed(grades: Floats, words: list[str], folder: Path) -> list[float]:
    """How likely a text is to be neutral stays the network's judgment alone."""
    found = buckets(words)
    logs = _weights(folder)[found].sum(0) * (_OWN_SAY * STEP / len(found) ** 0.5) @ _TO_GRADES
    odds = (grades.astype(float) + 1e-9) ** _NETWORKS_SAY * np.exp(logs.clip(-30, 30))
    odds[2] = 0
    odds *= (1 - grades[2]) / odds.sum()
    odds[2] = grades[2]
    return list(odds.tolist())
