"""The feature-orientation table with linguistic hedges, and how it is mined."""

import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from opinions.languages import english
from opinions.languages.english.tagging import NOUN, Word, singular

LONGEST_TERM = 3
SHIPPED = Path(__file__).with_name("table.json")
STRENGTHS = Path(__file__).with_name("strengths.json")
_COMMONEST = 8
_NO_FEATURES = frozenset(
    "thing time day lot bit way one month week year problem issue reason people star".split()
)


@dataclass(frozen=True)
class Row:
    """`feature` is the built-in feature that the term is clubbed under, if any."""

    feature: str | None
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    hedges: tuple[str, ...] = ()


Table = dict[str, Row]


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


@cache
def built_in() -> Table:
    features = tomllib.loads(Path(english.__file__).with_name("features.toml").read_text("utf-8"))
    return {
        term: Row(feature, _listed(words.get("positive", "")), _listed(words.get("negative", "")))
        for feature, words in features.items()
        for term in _listed(words["terms"])
    }


@cache
def shipped() -> Table:
    rows = json.loads(SHIPPED.read_text("utf-8"))
    return {
        term: Row(r["feature"], *(tuple(r[k]) for k in ("positive", "negative", "hedges")))
        for term, r in rows.items()
    }


@cache
def strengths() -> dict[str, float]:
    """Signed SentiWordNet scores, keyed as "fragile#a"."""
    return dict(json.loads(STRENGTHS.read_text("utf-8")))


def save(table: Table) -> None:
    rows = (f"{json.dumps(term)}: {json.dumps(asdict(row))}" for term, row in sorted(table.items()))
    SHIPPED.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


def mine_terms(sentences: Iterable[list[Word]], least: int) -> Table:
    """Frequent runs of nouns. Each longer run is decomposed, so that it supports its parts too."""
    counts: Counter[str] = Counter()
    for words in sentences:
        for is_noun, run in groupby(words, lambda word: word.tag == NOUN and word.text.isalpha()):
            nouns = [singular(word.text) for word in run if is_noun]
            for size in range(1, LONGEST_TERM + 1):
                counts.update(" ".join(nouns[i : i + size]) for i in range(len(nouns) - size + 1))
    frequent = [term for term, count in counts.items() if count >= least and _can_be_feature(term)]
    return {term: _clubbed(term) for term in frequent} | built_in()


def _can_be_feature(term: str) -> bool:
    words = term.split()
    return term not in _NO_FEATURES and not any(
        len(w) < 3 or f"{w}#n" in strengths() for w in words
    )


def _clubbed(term: str) -> Row:
    """ "Phone screen" goes with "screen", but "screen protector" is a thing of its own."""
    *modifiers, head = term.split()
    if (
        head in {"quality", "life", "performance", "speed", "size"}
        and modifiers
        and modifiers[-1] in built_in()
    ):
        part = built_in()[modifiers[-1]]
        return part if part.feature != "overall" else built_in().get(head, Row(None))
    return built_in().get(head, Row(None))


def with_descriptors(
    table: Table, seen: Iterable[tuple[str, str, float, tuple[str, ...]]]
) -> Table:
    """Adds each term's commonest descriptors and hedges, from (term, descriptor, sign, hedges)."""
    found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for term, descriptor, sign, hedges in seen:
        found[term, "positive" if sign > 0 else "negative"][descriptor] += 1
        found[term, "hedges"].update(hedges)

    def column(term: str, name: str) -> tuple[str, ...]:
        commonest = (word for word, count in found[term, name].most_common(_COMMONEST) if count > 1)
        return tuple(dict.fromkeys((*getattr(table[term], name), *commonest)))

    rows = {
        t: Row(row.feature, *(column(t, n) for n in ("positive", "negative", "hedges")))
        for t, row in table.items()
    }
    return {
        term: row
        for term, row in rows.items()
        if term in built_in() or row.positive or row.negative
    }
