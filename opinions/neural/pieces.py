"""Cuts a word into the subword pieces that have pretrained vectors."""

from collections.abc import Sequence
from zlib import crc32

UNKNOWN = 0
LETTER_BUCKETS = 49_152
_LONGEST_WORD, _LONGEST_PIECE = 30, 16
_UNKNOWN_PENALTY = -10


class Pieces:
    """SentencePiece's unigram search, for one word."""

    def __init__(self, vocabulary: Sequence[Sequence[str | float]]) -> None:
        """The vocabulary holds each piece with its log probability, the unknown piece first."""
        self._known = {
            str(piece): (row, float(score)) for row, (piece, score) in enumerate(vocabulary)
        }
        self._unknown = UNKNOWN, min(score for _, score in self._known.values()) + _UNKNOWN_PENALTY

    def __len__(self) -> int:
        return len(self._known)

    def __call__(self, word: str) -> list[int]:
        spelled = "▁" + word[:_LONGEST_WORD] if word[0].isalnum() else word.replace("\n", ".")
        best: list[tuple[float, list[int]]] = [(0, [])]
        for end in range(1, len(spelled) + 1):
            start, (row, score) = end - 1, self._known.get(spelled[end - 1], self._unknown)
            for first in range(max(0, end - _LONGEST_PIECE), end - 1):
                piece = self._known.get(spelled[first:end])
                if piece and best[first][0] + piece[1] > best[start][0] + score:
                    start, (row, score) = first, piece
            rows = best[start][1]
            best.append(
                (
                    best[start][0] + score,
                    rows if row == UNKNOWN and rows[-1:] == [UNKNOWN] else [*rows, row],
                )
            )
        return best[-1][1]


def rows_of(word: str, pieces: Pieces) -> tuple[list[int], list[float]]:
    """The rows of the word table whose weighted sum is this word's vector.

    Letter sequences follow the pieces in the table. They carry a word through misspellings.
    """
    own, padded = pieces(word), f"<{word[:20]}>"
    grams = [padded[at : at + size] for size in (3, 4) for at in range(len(padded) - size + 1)]
    hashed = [len(pieces) + crc32(gram.encode()) % LETTER_BUCKETS for gram in (*grams, padded)]
    return own + hashed, [len(own) ** -0.5] * len(own) + [len(hashed) ** -0.5] * len(hashed)
