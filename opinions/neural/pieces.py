"""Cuts a word into the subword pieces that have pretrained vectors."""

from collections.abc import Sequence

from tokenizers import Tokenizer
from tokenizers.models import Unigram

UNKNOWN = 0


class Pieces:
    def __init__(self, vocabulary: Sequence[Sequence[str | float]]) -> None:
        """The vocabulary holds each piece with its log probability, the unknown piece first."""
        self._tokenizer = Tokenizer(Unigram([(str(p), float(s)) for p, s in vocabulary], UNKNOWN))

    def __call__(self, word: str) -> list[int]:
        spelled = "▁" + word[:30] if word[0].isalnum() else word.replace("\n", ".")
        return list(self._tokenizer.encode(spelled).ids)
