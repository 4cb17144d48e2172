"""Builds Arabic stems, and word scores in the way that ArSenL was built."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from camel_tools.utils.charmap import CharMapper
from camel_tools.utils.dediac import dediac_ar

from opinions.classic.arabic_fuzzy import HAMZAS, SCORES
from opinions.evaluation.corpora.ratings import csv_rows, lines
from opinions.languages.arabic import fold
from opinions.languages.arabic.tagging import NOUN, PARTICLE, STEMS, VERB
from opinions.training.sentiwordnet import synsets

_FILES = {
    "Adj-Comp-LEX": "elative",
    "Adj-LEX": NOUN,
    "Noun-Quant-LEX": NOUN,
    "Verb-LEX-PV": "past",
    "Verb-LEX-IV": "present",
    "Other-LEX": PARTICLE,
}
_ENGLISH_TAGS = {"elative": "a", NOUN: "an", "past": "va", "present": "va", PARTICLE: "r"}
_PRONOUNS = ("ه", "ها", "هم", "ك", "كم", "نا", "ي")


def _plain(arabic: str) -> str:
    return re.sub("[^\u0621-\u064a]", "", fold(dediac_ar(arabic)))


def _morphology(root: Path) -> Iterator[tuple[str, str, str]]:
    """Each stem with its class and its English glosses."""
    from_buckwalter = CharMapper.builtin_mapper("bw2ar")
    for name, kind in _FILES.items():
        for row in csv_rows(root / f"lexicons/camel-morph/MSA-{name}.csv"):
            if (stem := _plain(from_buckwalter(row["FORM"]))) and not re.match(
                "pos:(abbrev|noun_prop)", row["FEAT"]
            ):
                yield (
                    stem,
                    NOUN if kind == PARTICLE and re.match("pos:(noun|adj)", row["FEAT"]) else kind,
                    row["GLOSS"],
                )
                if row["FEAT"].startswith(("pos:prep", "pos:verb_pseudo")):
                    yield from ((stem + pronoun, PARTICLE, "") for pronoun in _PRONOUNS)


def _wordnet(root: Path) -> Iterator[tuple[str, str, str]]:
    """Each one-word lemma with its synset's offset and tag."""
    for line in lines(root / "lexicons/arabic-wordnet/wn-data-arb.tab")[1:]:
        synset, kind, lemma = line.split("\t")[:3]
        if kind in {"arb:lemma", "arb:lemma:brokenplural"} and " " not in lemma.strip():
            yield _plain(lemma), synset[:-2], synset[-1].replace("s", "a")


def build(root: Path) -> None:
    by_synset, senses = {}, defaultdict(list)
    for tag, offset, up, down, words in synsets(root):
        by_synset[offset, tag] = up - down
        for word, rank in words:
            senses[word, tag].append((1 / rank, up - down))
    by_word = {
        key: sum(w * score for w, score in found) / sum(w for w, _ in found)
        for key, found in senses.items()
    }
    stems: dict[str, set[str]] = defaultdict(set)
    scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for lemma, offset, tag in _wordnet(root):
        stems["past" if tag == "v" else NOUN].add(lemma)
        scores[VERB if tag == "v" else NOUN][lemma.translate(HAMZAS)].append(
            by_synset.get((offset, tag), 0)
        )
    for stem, kind, glosses in _morphology(root):
        stems[kind].add(stem)
        english = [
            re.sub(r"^(?:be|become|more|most)_|_?\(.*", "", gloss)
            for gloss in re.split("[;/]", glosses)
        ]
        linked = [
            next(
                (by_word[word, tag] for tag in _ENGLISH_TAGS[kind] if (word, tag) in by_word), None
            )
            for word in english
        ]
        scores[{"past": VERB, "present": VERB, "elative": NOUN}.get(kind, kind)][
            stem.translate(HAMZAS)
        ] += [s for s in linked if s is not None]
    STEMS.write_text(
        json.dumps(
            {kind: " ".join(sorted(found)) for kind, found in stems.items()},
            ensure_ascii=False,
            indent=0,
        ),
        "utf-8",
    )
    means = {
        kind: {word: round(fmean(found), 3) for word, found in sorted(words.items()) if found}
        for kind, words in scores.items()
    }
    SCORES.write_text(json.dumps(means, ensure_ascii=False, indent=0), "utf-8")
