"""The contract that every method keeps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from sklearn.base import BaseEstimator, ClassifierMixin

from opinions.findings import Comparison, Mention, Opinion, Reading, Span
from opinions.languages import LANGUAGES, OTHER_LANGUAGE
from opinions.languages.detection import prepare
from opinions.languages.language import Language
from opinions.text.cleaning import Cleaned


@dataclass(frozen=True)
class Passage:
    """A cleaned and folded text, as a method receives it."""

    text: str
    language: Language


class Method(ClassifierMixin, BaseEstimator, ABC):
    """A way of analyzing text, as a scikit-learn estimator.

    A method works as soon as it is made, from data that ships with it. The constructor only
    stores its parameters; `fit` learns from other texts, into attributes that end in `_`.
    """

    name: ClassVar[str]
    version: ClassVar[str]
    languages: ClassVar[frozenset[str]] = frozenset(LANGUAGES)
    gives_polarity: ClassVar[bool] = True

    @property
    def stamp(self) -> str:
        """Recorded with each finding. It changes whenever the findings may."""
        return f"{self.name}/{self.version}"

    @abstractmethod
    def read_passage(self, passage: Passage) -> Reading:
        """Analyzes one text. Spans are offsets into the passage."""

    def read(self, text: str) -> Reading:
        """Analyzes one text. Spans are offsets into the text as given."""
        prepared = prepare(text)
        if prepared.language is None:
            return Reading(OTHER_LANGUAGE)
        if prepared.language.code not in self.languages:
            return Reading(prepared.language.code)
        reading = self.read_passage(Passage(prepared.cleaned.text, prepared.language))
        return _restored(reading, prepared.cleaned, text)

    def fit(self, texts: Sequence[str], labels: Sequence[str] | None = None) -> Self:
        """Learns from texts and their polarities. A method with nothing to learn ignores them."""
        return self

    def predict(self, texts: Sequence[str]) -> list[str | None]:
        """Each text's overall polarity."""
        return [self.read(text).polarity for text in texts]

    def passages(self, texts: Sequence[str]) -> list[Passage]:
        """For `fit`, where every text is taken to be in a language of the method."""
        fallback = LANGUAGES[min(self.languages)]
        return [Passage(p.cleaned.text, p.language or fallback) for p in map(prepare, texts)]


def _restored(reading: Reading, cleaned: Cleaned, text: str) -> Reading:
    def mention(found: Mention | None) -> Mention | None:
        if found is None:
            return None
        span = cleaned.original(found.span)
        return Mention(text[slice(*span)], span, found.is_rival)

    def optional(span: Span | None) -> Span | None:
        return span and cleaned.original(span)

    def opinion(o: Opinion) -> Opinion:
        if not cleaned.edits and not o.about:
            return o
        return replace(
            o,
            target=optional(o.target),
            evidence=cleaned.original(o.evidence),
            about=mention(o.about),
        )

    def comparison(c: Comparison) -> Comparison:
        return replace(
            c,
            subject=mention(c.subject),
            object=mention(c.object),
            evidence=cleaned.original(c.evidence),
        )

    return replace(
        reading,
        opinions=tuple(map(opinion, reading.opinions)),
        comparisons=tuple(map(comparison, reading.comparisons)),
    )
