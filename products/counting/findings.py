"""Stores readings as rows, and makes readings of rows again."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from opinions import findings
from opinions.findings import Reading
from opinions.names.linking import Linker
from opinions.summary.ballots import mentions_of
from products.models import Comparison, Mention, Opinion, Text, bulk

_SHARED = ("text_id", "method", "start", "end")
_MENTION = (*_SHARED, "words", "is_rival")
_OPINION = (
    *_SHARED,
    "feature",
    "polarity",
    "intensity",
    "confidence",
    "target_start",
    "target_end",
    "about",
)
_COMPARISON = (*_SHARED, "kind", "feature", "preferred", "confidence", "subject", "object")


def _start(mention: findings.Mention | None) -> int | None:
    return mention.span[0] if mention else None


def forget(text_ids: Collection[int]) -> None:
    for model in (Mention, Opinion, Comparison):
        model.objects.filter(text__in=text_ids).delete()


def save(texts: Sequence[Text], readings: Mapping[int, Reading]) -> None:
    """Replaces the texts' opinions and comparisons. Their mentions are saved as they are tied."""
    forget([text.pk for text in texts])
    opinions: list[tuple[Any, ...]] = []
    comparisons: list[tuple[Any, ...]] = []
    for text in texts:
        for o in readings[text.pk].opinions:
            values = (
                o.feature,
                o.polarity,
                o.intensity,
                o.confidence,
                *(o.target or (None, None)),
                _start(o.about),
            )
            opinions.append((text.pk, text.method, *o.evidence, *values))
        for c in readings[text.pk].comparisons:
            sides = _start(c.subject), _start(c.object)
            comparisons.append(
                (
                    text.pk,
                    text.method,
                    *c.evidence,
                    c.kind,
                    c.feature,
                    c.preferred,
                    c.confidence,
                    *sides,
                )
            )
    bulk.insert(Opinion, _OPINION, opinions)
    bulk.insert(Comparison, _COMPARISON, comparisons)


def save_mentions(
    texts: Sequence[Text], readings: Mapping[int, Reading], linkers: Mapping[int, Linker[int]]
) -> None:
    Mention.objects.filter(text__in=[text.pk for text in texts]).delete()
    rows = [
        (
            text.pk,
            text.method,
            *mention.span,
            mention.words,
            mention.is_rival,
            linkers[text.pk].product(mention),
        )
        for text in texts
        for mention in mentions_of(readings[text.pk])
    ]
    bulk.insert(Mention, (*_MENTION, "product_id"), rows)


def load(texts: Sequence[Text]) -> dict[int, Reading]:
    ids = [text.pk for text in texts]

    def rows(
        model: type[Mention | Opinion | Comparison], columns: Sequence[str]
    ) -> list[tuple[Any, ...]]:
        return list(model.objects.filter(text__in=ids).order_by("pk").values_list(*columns))

    named = {
        (text, start): findings.Mention(words, (start, end), is_rival)
        for text, _, start, end, words, is_rival in rows(Mention, _MENTION)
    }
    opinions, comparisons = defaultdict(list), defaultdict(list)
    for text, _, start, end, feature, polarity, intensity, sure, first, last, about in rows(
        Opinion, _OPINION
    ):
        target, owner = None if first is None else (first, last), named.get((text, about))
        opinions[text].append(
            findings.Opinion(feature, polarity, intensity, target, (start, end), owner, sure)
        )
    for text, _, start, end, kind, feature, preferred, sure, subject, standard in rows(
        Comparison, _COMPARISON
    ):
        sides = named.get((text, subject)), named.get((text, standard))
        comparisons[text].append(
            findings.Comparison(kind, *sides, preferred, feature, (start, end), sure)
        )
    return {
        t.pk: Reading(
            t.language,
            t.polarity,
            t.score,
            t.grade,
            tuple(opinions[t.pk]),
            tuple(comparisons[t.pk]),
        )
        for t in texts
    }
