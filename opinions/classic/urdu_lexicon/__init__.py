"""LOMMU: lexicon-based opinion mining for Urdu."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import tanh
from zlib import crc32

from opinions.classic.clauses import Judgment, PolarityMethod
from opinions.classic.urdu_lexicon import lexicon
from opinions.classic.urdu_lexicon.lexicon import (
    ADJECTIVE,
    COPULA,
    INTENSIFIER,
    NEGATION,
    UNKNOWN,
    Entry,
)
from opinions.languages.urdu import URDU
from opinions.text.sentences import sentences
from opinions.text.words import tokenize

_NEGATION_REACH = 3


class UrduLexicon(PolarityMethod):
    """Adds up the adjective units of the opinionated sentences.

    Parameters
    ----------
    added : mapping of word to -1, 0 or 1
        Adjectives to add to the lexicon.
    adjectives_only : bool
        The paper counts only adjectives. By default, the lexicon's nouns and interjections count too.
    """

    name = "urdu-lexicon"
    version = "1"
    languages = frozenset({"ur"})

    def __init__(
        self, added: Mapping[str, int] | None = None, adjectives_only: bool = False
    ) -> None:
        self.added = added
        self.adjectives_only = adjectives_only

    @property
    def stamp(self) -> str:
        return super().stamp + (
            f"+{crc32(repr(sorted(self.added.items())).encode()):x}" if self.added else ""
        )

    def _sentences(self, text: str) -> Iterator[list[Entry]]:
        known = lexicon.shipped()
        if self.added:
            known = known | {
                word: Entry(word, word, ADJECTIVE, sign) for word, sign in self.added.items()
            }
        for start, end in sentences(text):
            words = lexicon.segmented(
                [word for word in tokenize(text[start:end])[0] if word.isalpha()], known
            )
            yield [known.get(word) or Entry(word, word, UNKNOWN) for word in words]

    def judge(self, text: str) -> Judgment:
        total, reasons = 0, []
        for number, sentence in enumerate(self._sentences(text), 1):
            units = [
                _unit(sentence, at)
                for at, e in enumerate(sentence)
                if e.sign and (e.tag == ADJECTIVE or not self.adjectives_only)
            ]
            total += sum(value for _, value in units)
            reasons += [f"{words}: {value:+d}" for words, value in units] or [
                f"Sentence {number} is factual."
            ]
        return Judgment(tanh(total / 3), tuple(reasons[:30]))

    def unknown_adjectives(self, texts: Sequence[str]) -> Counter[str]:
        """Unknown words that stand where adjectives do: after "very", or just before "is"."""
        found: Counter[str] = Counter()
        for passage in self.passages(texts):
            for sentence in self._sentences(passage.text):
                tags = ["", *(entry.tag for entry in sentence), ""]
                placed = (
                    e.word
                    for at, e in enumerate(sentence, 1)
                    if e.tag == UNKNOWN and (tags[at - 1] == INTENSIFIER or tags[at + 1] == COPULA)
                )
                found.update(
                    word
                    for word in placed
                    if not word.endswith(("تا", "تی", "تے", "یا", "نا"))
                    and word not in URDU.features
                )
        return found


def _unit(sentence: list[Entry], at: int) -> tuple[str, int]:
    """An adjective with its intensifier before it and its negation, which mostly follows it."""
    first = at - (at > 0 and sentence[at - 1].tag == INTENSIFIER)
    value, last = sentence[at].sign * (1 + at - first), at
    for after in range(at + 1, min(len(sentence), at + 1 + _NEGATION_REACH)):
        if sentence[after].tag == NEGATION:
            value, last = -value, after
        if (
            sentence[after].tag in {NEGATION, COPULA}
            or sentence[after].sign
            or sentence[after].word in URDU.contrasts
        ):
            break
    return " ".join(entry.word for entry in sentence[first : last + 1]), value
