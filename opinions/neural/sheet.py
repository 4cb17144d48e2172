"""The network's output for one text, beside the text's words."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from opinions.findings import Mention, Span
from opinions.method import Passage
from opinions.neural import heads
from opinions.neural.network import Floats
from opinions.text.sentences import is_question, sentences

# A stretch of words, half-open like a span of characters.
Stretch = tuple[int, int]
_SUFFIXES = frozenset("ultra pro plus max mini lite fe xl الترا برو بلس ماكس پرو پلس میکس".split())


@dataclass
class Sheet:
    passage: Passage
    words: list[str]
    spans: list[Span]
    odds: Floats

    def characters(self, stretch: Stretch) -> Span:
        return self.spans[stretch[0]][0], self.spans[stretch[1] - 1][1]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        ends = [span[1] for span in self.spans]
        return sorted(
            {
                0,
                *(bisect_right(ends, start) for start, _ in sentences(self.passage.text)),
                len(self.words),
            }
        )

    def sentence(self, word: int) -> Stretch:
        index = bisect_right(self._sentence_starts, word)
        return self._sentence_starts[index - 1], self._sentence_starts[index]

    def asks(self, sentence: Stretch) -> bool:
        return is_question(self.passage.text[slice(*self.characters(sentence))])

    def delimited(self, head: slice, least: float) -> list[Stretch]:
        """The stretches that a begin, inside and outside head marks."""
        tags = self.odds[:, head]
        found: list[Stretch] = []
        for word in (tags[:, heads.OUTSIDE] < 1 - least).nonzero()[0].tolist():
            if (
                found
                and found[-1][1] == word
                and tags[word, heads.INSIDE] > tags[word, heads.BEGIN]
            ):
                found[-1] = found[-1][0], word + 1
            elif self.words[word][0].isalnum():
                found.append((word, word + 1))
        return found

    @cached_property
    def mentions(self) -> list[Stretch]:
        """Each with any number or variant after it, so that "S24+" and "S24 Ultra" are never "S24"."""
        found: list[Stretch] = []
        for first, last in self.delimited(heads.MENTION, 0.4):
            end = last
            while end < len(self.words) and self._goes_on(end):
                end += 1
            if found and first < found[-1][1]:
                found[-1] = found[-1][0], max(end, found[-1][1])
            else:
                found.append((first, end))
        return found

    def _goes_on(self, word: int) -> bool:
        text = self.words[word]
        if text == "+":
            return (
                self.spans[word][0] == self.spans[word - 1][1]
                and self.words[word - 1][-1].isdigit()
            )
        return text in _SUFFIXES or (
            text.isdigit() and bool(self.odds[word, heads.MENTION][heads.OUTSIDE] < 0.9)
        )

    def mention(self, stretch: Stretch) -> Mention:
        span = self.characters(stretch)
        return Mention(
            self.passage.text[slice(*span)], span, bool(self.mean(stretch, heads.RIVAL)[0] > 0.5)
        )

    def mean(self, stretch: Stretch, head: slice) -> list[float]:
        first, end = stretch
        return list(
            (
                self.odds[first, head] if end - first == 1 else self.odds[first:end, head].mean(0)
            ).tolist()
        )


def peaks(words: list[int], strengths: list[float]) -> list[tuple[int, float]]:
    """The strongest word of each run of neighbors."""
    found: list[tuple[int, float]] = []
    last = -2
    for word, strength in zip(words, strengths, strict=True):
        if word != last + 1:
            found.append((word, strength))
        elif strength > found[-1][1]:
            found[-1] = word, strength
        last = word
    return found


def likeliest(odds: list[float]) -> int:
    return odds.index(max(odds))
