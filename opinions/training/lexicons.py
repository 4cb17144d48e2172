"""Builds the word scores and the feature table of the `hedges` method."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from opinions.classic.hedges import Hedges, table
from opinions.evaluation.corpora.ratings import lines
from opinions.languages.detection import prepare
from opinions.languages.english import ENGLISH
from opinions.training import sources

_LEAST_STRENGTH = 0.25
_ENDINGS = {"v": ("", "s", "d", "ed", "ing"), "a": ("",), "r": ("",), "n": ("",)}


def synsets(root: Path) -> Iterator[tuple[str, str, float, list[tuple[str, int]]]]:
    """SentiWordNet's tag, offset, signed score, and each word with the rank of this sense."""
    for line in lines(root / "lexicons/sentiwordnet/SentiWordNet_3.0.0.txt"):
        if line[0] in "anrv":
            tag, offset, positive, negative, terms = line.split("\t")[:5]
            up, down = float(positive), float(negative)
            words = [(word, int(rank)) for word, _, rank in (term.rpartition("#") for term in terms.split())]
            yield tag, offset, up if up > down else -down if down > up else 0, words


def opinion_words(root: Path) -> dict[str, int]:
    folder = root / "lexicons/opinion-lexicon"
    return {
        word.strip(): sign
        for name, sign in (("positive", 1), ("negative", -1))
        for word in lines(folder / f"{name}-words.txt")
        if word.strip().isalpha()
    }


def descriptor_strengths(root: Path) -> dict[str, float]:
    """Each opinion word's strength is that of its commonest sense that has the word's polarity.

    The paper takes "the" score of a word and does not say of which sense. First senses alone make
    "great" and "easy" weak or neutral, so Hu and Liu's list chooses the words and their signs.
    """
    senses: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    for tag, _, score, words in synsets(root):
        for word, rank in words:
            senses[word, tag].append((rank, score))
    signs, strengths = opinion_words(root), {}
    for (word, tag), scores in sorted(senses.items()):
        for form in (word + ending for ending in _ENDINGS[tag]):
            if form in signs and form not in {"like", "work", "works", "worked", "enough", "well", "right"}:
                fitting = (abs(score) for _, score in sorted(scores) if score * signs[form] > 0)
                strengths[f"{form}#{tag}"] = signs[form] * max(next(fitting, 0), _LEAST_STRENGTH)
    return strengths | {f"{w}#a": s for w in signs if w.endswith("ed") and (s := strengths.get(f"{w}#v"))} | strengths


def build_hedges(root: Path) -> None:
    table.STRENGTHS.write_text(json.dumps(descriptor_strengths(root), indent=0, sort_keys=True), "utf-8")
    texts = [e.text for name in ("phones", "amazon-stars") for e in sources.public(root, name)[::2]]
    table.save(Hedges().fit([text for text in texts if prepare(text).language is ENGLISH]).table_)
