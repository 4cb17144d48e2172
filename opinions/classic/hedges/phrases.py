"""Finds each descriptor of a sentence, with its hedges and the feature that it describes."""

from collections.abc import Iterator
from dataclasses import dataclass

from opinions.classic.hedges.fuzzy import Hedging, hedging
from opinions.classic.hedges.table import LONGEST_TERM, Row, Table, strengths
from opinions.findings import Span
from opinions.languages.english import ENGLISH
from opinions.languages.english.tagging import ADJECTIVE, ADVERB, MARK, Word, singular

_BREAKS = ENGLISH.contrasts | ENGLISH.conjunctions | {"because", "if", "when", "which", "until"}
_HEDGES = ENGLISH.concentrators | ENGLISH.dilators | ENGLISH.inverters
_PRONOUNS = frozenset("it this i they he she we that everything".split())
_HEDGE_REACH, _DESCRIPTOR_REACH = 4, 6
_USUAL_STRENGTH = 0.5


@dataclass(frozen=True, slots=True)
class Term:
    words: str
    row: Row
    first: int
    end: int
    span: Span


@dataclass(frozen=True, slots=True)
class Phrase:
    """`strength` is signed, and not yet hedged."""

    descriptor: str
    strength: float
    hedging: Hedging
    term: Term | None
    evidence: Span


def phrases(words: list[Word], table: Table) -> Iterator[Phrase]:
    carried: Term | None = None
    for clause in _clauses(words):
        terms = list(_terms(clause, table))
        # "The screen is big and bright": a short clause with no subject goes on about the last one.
        if terms or len(clause) > _HEDGE_REACH or _PRONOUNS & {word.text for word in clause}:
            carried = None
        for index, word in enumerate(clause):
            if word.text in _HEDGES or any(term.first <= index < term.end for term in terms):
                continue
            term = _described(index, terms) or carried
            if strength := _strength(word, term):
                before = [w.text for w in clause[max(0, index - _HEDGE_REACH) : index]]
                start = min(clause[0].span[0], term.span[0]) if term else clause[0].span[0]
                yield Phrase(
                    word.text, strength, hedging(before, ENGLISH), term, (start, clause[-1].span[1])
                )
        carried = terms[-1] if terms else carried


def _clauses(words: list[Word]) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in words:
        if word.text in _BREAKS or (word.tag == MARK and word.text in ",;:().!?\n"):
            if clause:
                yield clause
            clause = []
        elif word.tag != MARK:
            clause.append(word)
    if clause:
        yield clause


def _terms(clause: list[Word], table: Table) -> Iterator[Term]:
    first = 0
    while first < len(clause):
        for end in range(min(len(clause), first + LONGEST_TERM), first, -1):
            words = " ".join(singular(word.text) for word in clause[first:end])
            if words in table and (
                end - first > 1 or clause[first].tag not in {ADJECTIVE, ADVERB} or words == "sound"
            ):
                yield Term(
                    words,
                    table[words],
                    first,
                    end,
                    (clause[first].span[0], clause[end - 1].span[1]),
                )
                first = end - 1
                break
        first += 1


def _described(index: int, terms: list[Term]) -> Term | None:
    """The noun right after a descriptor, or else the nearest, with a lean to the one before."""

    def distance(term: Term) -> float:
        return (term.first - index - 1) * 2 if term.first > index else index - term.end + 0.5

    nearest = min(terms, key=distance, default=None)
    return nearest if nearest and distance(nearest) <= _DESCRIPTOR_REACH else None


def _strength(word: Word, term: Term | None) -> float:
    scores = strengths()
    score = scores.get(f"{word.text}#{word.tag}") or scores.get(
        f"{singular(word.text)}#{word.tag}", 0
    )
    if term and word.text in term.row.negative + term.row.positive:
        return (abs(score) or _USUAL_STRENGTH) * (-1 if word.text in term.row.negative else 1)
    return score
