"""Corpora that label comparisons."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from opinions.evaluation.corpora.aspects import token_spans
from opinions.evaluation.corpora.ratings import csv_rows, lines
from opinions.evaluation.examples import TEST, TRAIN, ComparisonLabel, Contest, Example
from opinions.findings import Span

_COQE_RELATIONS = {
    "1": ("gradable", "subject"),
    "-1": ("gradable", "object"),
    "0": ("equative", None),
    "2": ("non-gradable", None),
}
_SUPERLATIVE = re.compile(r"est\b|\b(most|worst)\b", re.IGNORECASE)
_PIXIE_RIVAL = "<other_entity>"


def coqe(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("*.txt")):
        for block in re.split(r"\n(?!\[\[)", "\n".join(lines(path))):
            head, *rows = block.split("\n")
            text, _, comparative = head.rpartition("\t")
            labels = [_coqe_label(row, text) for row in rows if comparative.strip() == "1"]
            yield Example(text.rstrip(), path.stem, comparisons=tuple(labels))


def _coqe_label(row: str, text: str) -> ComparisonLabel:
    tokens = token_spans(text)
    *parts, relation = row.strip()[2:-2].split("];[")
    places = [[tokens[int(n) - 1] for n in re.findall(r"(\d+)&&", part)] for part in parts]
    subject, standard, _, cue = [(p[0][0], p[-1][1]) if p else None for p in places]
    kind, preferred = _COQE_RELATIONS.get(relation, ("non-gradable", None))
    if kind == "gradable" and cue and _SUPERLATIVE.search(text[cue[0] : cue[1]]):
        kind = "superlative"
    return ComparisonLabel(kind, None, subject, standard, preferred, cue)


def _places(words: str, text: str) -> tuple[Span, ...]:
    pattern = rf"(?<!\w){re.escape(words)}(?!\w)"
    return tuple(match.span() for match in re.finditer(pattern, text, re.IGNORECASE))


def compsent(folder: Path) -> Iterator[Example]:
    for name, split in (("experiments/data.csv", TRAIN), ("held-out/held-out-data.csv", TEST)):
        for row in csv_rows(folder / name):
            text = row["sentence"]
            winner = {"BETTER": 0, "WORSE": 1}.get(row["most_frequent_label"])
            sides = _places(row["object_a"], text), _places(row["object_b"], text)
            yield Example(text, split, contest=Contest(*sides, winner))


def pixie(folder: Path) -> Iterator[Example]:
    """The first side is the app under review, which `group` names."""
    for name, split in (("train.csv", TRAIN), ("val.csv", TEST)):
        for row in csv_rows(folder / name):
            text, winner = row["sentence"], {"T": 0, "O": 1}.get(row["preferred"])
            contest = Contest((), _pixie_rivals(text, row["proc_sent"]), winner)
            yield Example(text, split, contest=contest, group=row["current_app"])


def _pixie_rivals(text: str, masked: str) -> tuple[Span, ...]:
    """The words that the corpus's own copy of the sentence masks as the rival."""
    words = list(re.finditer(r"\w+|[^\w\s]", text))
    theirs = re.findall(r"<\w+_entity>|\w+|[^\w\s]", masked)
    matcher = difflib.SequenceMatcher(None, [word[0] for word in words], theirs, autojunk=False)
    return tuple(
        (words[start].start(), words[end - 1].end())
        for change, start, end, first, last in matcher.get_opcodes()
        if change == "replace" and _PIXIE_RIVAL in theirs[first:last]
    )
