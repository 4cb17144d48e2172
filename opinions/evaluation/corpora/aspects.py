"""Corpora that label opinions on features."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from opinions.evaluation.corpora.ratings import WORDS, lines
from opinions.evaluation.examples import DEV, OTHER, TEST, TRAIN, Example, OpinionLabel
from opinions.findings import NEGATIVE, NEUTRAL, POLARITIES, POSITIVE, Span

# The first matching prefix of a category gives its feature; a category with none has no one feature.
SCORED_CATEGORIES = {
    "Battery/": "battery",
    "Product Accessories#Charg": "battery",
    "Camera#": "camera",
    "Shooting": "camera",
    "Screen#": "display",
    "Audio/": "sound",
    "Price#": "price",
    "Signal#": "connectivity",
    "Smart Connect#": "connectivity",
    "Logistics#": "delivery",
    "Product Packaging#": "delivery",
    "Seller Service#Shipping": "delivery",
    "Seller Service#": "service",
    "After-sales": "service",
}
CATEGORIES = SCORED_CATEGORIES | {
    "Overall#": "overall",
    "Buyer Attitude#Rec": "overall",
    "Performance#Heat": "heat",
    "Performance#": "performance",
    "Product Configuration#CPU": "performance",
    "Appearance Design#Aesthetics": "design",
    "Appearance Design#Color": "design",
    "Appearance Design#Fuselage": "size",
    "Appearance Design#Weight": "size",
    "Ease of Use#Easy": "ease-of-use",
    "System#System": "software",
    "Security#": OTHER,
    "BATTERY#": "battery",
    "POWER_SUPPLY#": "battery",
    "CPU#": "performance",
    "DISPLAY#": "display",
    "KEYBOARD#": "keyboard",
    "LAPTOP#GENERAL": "overall",
    "LAPTOP#PRICE": "price",
    "LAPTOP#PORTABILITY": "size",
    "LAPTOP#USABILITY": "ease-of-use",
    "LAPTOP#CONNECTIVITY": "connectivity",
    "PORTS#": "connectivity",
    "OS#": "software",
    "SOFTWARE#": "software",
    "SHIPPING#": "delivery",
    "SUPPORT#": "service",
    "WARRANTY#": "service",
}
# Some labels lack a quote mark, so they are matched rather than parsed.
_TRIPLE = re.compile(
    r"\[\s*['\"]?([^\[\]]*?)['\"]?\s*,\s*['\"]?([^,'\"\[\]]*#[^,'\"]*)['\"]?\s*,\s*['\"]?(\w+)"
)


def feature_of(category: str) -> str | None:
    return next((key for prefix, key in CATEGORIES.items() if category.startswith(prefix)), None)


def token_spans(text: str) -> list[Span]:
    return [match.span() for match in re.finditer(r"\S+", text)]


def m_absa(folder: Path, dev_is_test: bool = False) -> Iterator[Example]:
    for path in sorted(folder.glob("*.txt")):
        split = TEST if dev_is_test and path.stem == DEV else path.stem
        for line in lines(path):
            text, _, labels = line.partition("####")
            opinions = []
            for words, category, polarity in _TRIPLE.findall(labels):
                start = text.find(words) if words else -1
                anchor = (start, start + len(words)) if start >= 0 else None
                known = polarity if polarity in POLARITIES else None
                opinions.append(OpinionLabel(feature_of(category), known, anchor))
            yield Example(text, split, opinions=tuple(opinions))


def acos(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("*.tsv")):
        for line in lines(path):
            text, *quads = line.strip().split("\t")
            spans, opinions = token_spans(text), []
            for quad in quads:
                target, category, sign, _ = quad.split()
                first, end = map(int, target.split(","))
                anchor = (spans[first][0], spans[end - 1][1]) if 0 <= first < end else None
                polarity = (NEGATIVE, NEUTRAL, POSITIVE)[int(sign)]
                opinions.append(OpinionLabel(feature_of(category), polarity, anchor))
            yield Example(text, path.stem.rpartition("_")[2], opinions=tuple(opinions))


def triplets(folder: Path, dev_is_test: bool = False) -> Iterator[Example]:
    """DMASTE and the sets that share its layout."""
    for path in sorted(folder.glob("*/*.txt")):
        split = path.stem.removesuffix("_triplets")
        for line in lines(path):
            text, labels = line.split("####")[:2]
            spans = token_spans(text)
            opinions = {
                OpinionLabel(None, WORDS[sign.lower()], (spans[at[0]][0], spans[at[-1]][1])): None
                for at, _, sign in ast.literal_eval(labels)
                if at and 0 <= at[0] <= at[-1] < len(spans) and sign.lower() in WORDS
            }
            yield Example(
                text, TEST if dev_is_test and split == DEV else split, opinions=tuple(opinions)
            )


def semeval(folder: Path, train: str, test: str) -> Iterator[Example]:
    for name, split in ((train, TRAIN), (test, TEST)):
        for sentence in ElementTree.parse(folder / name).iter("sentence"):  # noqa: S314
            opinions = {}
            for term in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
                span = int(term.attrib["from"]), int(term.attrib["to"])
                polarity = term.get("polarity") if term.get("polarity") in POLARITIES else None
                feature = "overall" if term.get("category") == "HOTEL#GENERAL" else None
                if span[0] < span[1]:
                    opinions[span] = OpinionLabel(feature, polarity, span)
            yield Example(sentence.findtext("text") or "", split, opinions=tuple(opinions.values()))
