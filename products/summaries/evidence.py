"""The texts behind a number."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from opinions.features import OVERALL
from opinions.findings import Span
from opinions.summary.ballots import Kind
from products.errors import InputError
from products.models import Site, Text, Vote
from products.models.votes import VoteQuerySet
from products.summaries.filters import Filters

PAGE = 10
# Quotes are chosen for variety within blocks of this many, so that pages neither repeat nor skip any.
_BLOCK = 4 * PAGE
_CONTEXT = 90
_LONGEST_QUOTE = 500
_CLEAR = 50
_TOO_ALIKE = 0.4
KINDS = {kind.name.lower().replace("_", "-"): kind for kind in Kind if kind <= Kind.LEFT_OUT}


@dataclass(frozen=True)
class Selection:
    """Which of a product's votes a number counts. None stands for any."""

    product: int
    kind: Kind = Kind.OPINION
    feature: str | None = OVERALL
    value: int | None = None
    other: int | None = None
    month__gte: int | None = None
    month__lte: int | None = None

    @classmethod
    def parse(cls, product: int, query: Mapping[str, Any], other: int | None) -> "Selection":
        try:
            kind = KINDS[query.get("kind") or "opinion"]
            value, first, last = (
                int(str(query[n])[:7]) if query.get(n) not in {None, ""} else None
                for n in ("value", "first", "last")
            )
        except (KeyError, ValueError):
            raise InputError(_("This link does not name a set of quotes.")) from None
        feature = str(query.get("feature") or "").replace("\x00", "") or (
            OVERALL if kind == Kind.OPINION else None
        )
        return cls(product, kind, feature, value, other, first, last)

    def votes(self, site: Site, filters: Filters) -> VoteQuerySet:
        return filters.votes(site).filter(
            **{name: value for name, value in vars(self).items() if value is not None}
        )


@dataclass(frozen=True)
class Quote:
    """Each part is some words and their role: "context", "evidence" or "target"."""

    vote: Vote
    text: Text
    parts: tuple[tuple[str, str], ...]

    @property
    def words(self) -> str:
        return self.text.whole[self.vote.start : self.vote.end] or self.text.whole


@dataclass(frozen=True)
class QuotePage:
    quotes: Sequence[Quote]
    count: int
    number: int

    @property
    def has_more(self) -> bool:
        return self.number * PAGE < self.count


def page(votes: VoteQuerySet, number: int = 1, reader: str = "en") -> QuotePage:
    """The clearest first, and clear ones in the reader's language before the others."""
    is_own = Q(language=reader, clarity__gte=_CLEAR)
    block, skip = divmod((number - 1) * PAGE, _BLOCK)
    start, count = block * _BLOCK, votes.count()
    own, others = (
        part.order_by("-clarity", "pk") for part in (votes.filter(is_own), votes.exclude(is_own))
    )
    first = list(own[start : start + _BLOCK]) if start < count else []
    rest: list[Vote] = []
    if start + len(first) < min(count, start + _BLOCK):
        passed = max(0, start - own.count()) if not first else 0
        rest = list(others[passed : passed + _BLOCK - len(first)])
    texts = Text.objects.in_bulk([vote.text_id for vote in first + rest])
    quotes = [
        quote
        for group in (first, rest)
        for quote in _varied([_quote(v, texts[v.text_id]) for v in group if v.text_id in texts])
    ]
    return QuotePage(quotes[skip : skip + PAGE], count, number)


def _varied(quotes: list[Quote]) -> list[Quote]:
    """Moves each quote that repeats an earlier one's words to the back."""
    fresh: list[Quote] = []
    repeats: list[Quote] = []
    seen: list[set[str]] = []
    for quote in quotes:
        words = set(re.findall(r"\w+", quote.words[:_LONGEST_QUOTE].lower()))
        is_repeat = any(len(words & other) > _TOO_ALIKE * len(words | other) for other in seen)
        (repeats if is_repeat else fresh).append(quote)
        seen.append(words)
    return fresh + repeats


def _quote(vote: Vote, text: Text) -> Quote:
    whole, target = text.whole, vote.target
    start = whole.find(" ", vote.start - _CONTEXT, vote.start) + 1 if vote.start > _CONTEXT else 0
    limit = min(vote.end, vote.start + _LONGEST_QUOTE) + _CONTEXT if vote.end else 3 * _CONTEXT
    start = max(start, vote.start - _CONTEXT)
    end = max(whole.rfind(" ", limit - 20, limit), limit - 20) if limit < len(whole) else len(whole)
    is_whole = vote.end - vote.start >= len(whole) and not target
    parts = marked(whole, (start, end), [] if is_whole else [((vote.start, vote.end), target)])
    before, after = [("… ", "context")] * (start > 0), [(" …", "context")] * (end < len(whole))
    return Quote(vote, text, (*before, *parts, *after))


def marked(
    whole: str, shown: Span, marks: Sequence[tuple[Span, Span | None]]
) -> list[tuple[str, str]]:
    """Cuts the shown stretch at each evidence's and target's edges."""
    edges = {
        edge
        for evidence, target in marks
        for span in (evidence, target or evidence)
        for edge in span
    }
    cuts = sorted({*shown, *(edge for edge in edges if shown[0] < edge < shown[1])})

    def role(at: int) -> str:
        if any(target and target[0] <= at < target[1] for _evidence, target in marks):
            return "target"
        return (
            "evidence"
            if any(evidence[0] <= at < evidence[1] for evidence, _target in marks)
            else "context"
        )

    return [(whole[start:end], role(start)) for start, end in pairwise(cuts)]
