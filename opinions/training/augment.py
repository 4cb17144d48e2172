"""Widens labelled texts: other product names, typing slips, and longer texts joined from short ones."""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from opinions.evaluation.examples import Example
from opinions.findings import Span
from opinions.languages.language import Language

_WORD = re.compile(r"[^\W\d_]{4,}")
# Words that join two opinions which agree, and two which differ.
_JOINS = {
    "en": ("and plus also", "but but though and"),
    "ar": ("و وكمان", "بس لكن ولكن أما"),
    "ur": ("اور", "لیکن مگر پر"),
    "ur-Latn": ("aur or", "lekin magar par but lkn"),
}
_PAUSE = re.compile(r"[,.،۔!]")


def _moved(example: Example, text: str, move: Callable[[int], int]) -> Example:
    def span(old: Span | None) -> Span | None:
        return old and (move(old[0]), move(old[1]))

    return replace(
        example,
        text=text,
        opinions=tuple(
            replace(o, anchor=span(o.anchor), owner=span(o.owner)) for o in example.opinions or ()
        ),
        mentions=tuple(
            replace(m, span=(move(m.span[0]), move(m.span[1]))) for m in example.mentions or ()
        ),
        comparisons=tuple(
            replace(c, subject=span(c.subject), object=span(c.object), cue=span(c.cue))
            for c in example.comparisons or ()
        ),
    )


def _edited(example: Example, span: Span, words: str) -> Example:
    start, end = span
    text = example.text[:start] + words + example.text[end:]
    stop = start + len(words)
    return _moved(example, text, lambda at: at if at <= start else max(at - end, 0) + stop)


class Augmenter:
    """For texts of one language whose opinions, mentions and comparisons are all labelled."""

    def __init__(self, examples: list[Example], language: Language, rng: random.Random) -> None:
        self.rng, self.language = rng, language
        self.names = [name for example in examples for name in self._names(example).values()]
        self.plain = [e for e in examples if not e.mentions and not e.comparisons]
        self.short = list(filter(_is_clause, examples))

    @staticmethod
    def _names(example: Example) -> dict[Span, str]:
        """Names that can be swapped freely: none with an Arabic preposition joined to it."""
        names = {
            m.span: example.text[slice(*m.span)] for m in example.mentions or () if not m.is_rival
        }
        return {
            span: name
            for span, name in names.items()
            if not name.startswith(("و", "لل", "بال", "عال", "كال"))
        }

    def __call__(self, example: Example) -> Example:
        for chance, change in (
            (0.5, self._renamed),
            (0.2, self._mistyped),
            (0.15, self._unpunctuated),
        ):
            if self.rng.random() < chance:
                example = change(example)
        if self.plain and self.rng.random() < 0.15:
            parts = [example, *self.rng.choices(self.plain, k=self.rng.randint(1, 3))]
            if not example.mentions or self.rng.random() < 0.8:
                parts.reverse()  # What follows a rival's name would seem to be about the rival.
            return _joined(parts, ". ")
        if self.short and _is_clause(example) and self.rng.random() < 0.3:
            return self._paired(example, self.rng.choice(self.short))
        return example

    def _paired(self, first: Example, second: Example) -> Example:
        """Two opinions in one sentence, each of which must keep its own polarity."""
        differ = {o.polarity for o in first.opinions or ()} != {
            o.polarity for o in second.opinions or ()
        }
        word = self.rng.choice(_JOINS[self.language.code][differ].split())
        return _joined(
            [_edited(first, (len(first.text.rstrip(".!۔ ")), len(first.text)), ""), second],
            self.rng.choice([", ", " ", f" {word} ", f", {word} "]),
        )

    def _renamed(self, example: Example) -> Example:
        names = self._names(example)
        others = {name: self.rng.choice(self.names) for name in names.values()}
        for span in sorted(names, reverse=True):
            example = _edited(example, span, others[names[span]])
        return example

    def _mistyped(self, example: Example) -> Example:
        words = list(_WORD.finditer(example.text))
        if not words:
            return example
        match = self.rng.choice(words)
        word, at = match[0], self.rng.randrange(1, len(match[0]) - 1)
        slips = (
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[0] + re.sub("[aeiou]", "", word[1:], count=1),
        )
        return _edited(example, match.span(), self.rng.choice(slips))

    @staticmethod
    def _unpunctuated(example: Example) -> Example:
        return replace(example, text=_PAUSE.sub(" ", example.text))


def _is_clause(example: Example) -> bool:
    return (
        len(example.opinions or ()) == 1
        and not example.mentions
        and len(example.text) < 60
        and not _PAUSE.search(example.text[:-1])
    )


def _joined(parts: Iterable[Example], between: str) -> Example:
    whole = Example("", "")
    grades = set()
    for part in parts:
        stop = "" if not whole.text else " " if whole.text[-1] in ".!?؟۔" else between
        shifted = _moved(part, whole.text + stop + part.text, (len(whole.text) + len(stop)).__add__)
        grades |= set(part.grades or ()) if part.opinions else set()
        whole = replace(
            shifted,
            opinions=(*(whole.opinions or ()), *(shifted.opinions or ())),
            mentions=(*(whole.mentions or ()), *(shifted.mentions or ())),
            comparisons=(*(whole.comparisons or ()), *(shifted.comparisons or ())),
        )
    return replace(whole, grades=tuple(range(min(grades), max(grades) + 1)) if grades else (3,))
