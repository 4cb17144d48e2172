"""Corpora that label whole texts with stars or a polarity."""

import csv
import gzip
import html
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from python_calamine import CalamineWorkbook

from opinions.evaluation.examples import GRADES, TEST, TRAIN, Example, hashed_split
from opinions.findings import NEGATIVE, NEUTRAL, POSITIVE

SIGNS = {"1": POSITIVE, "0": NEUTRAL, "-1": NEGATIVE}
WORDS = {"pos": POSITIVE, "neu": NEUTRAL, "neg": NEGATIVE}
_BLITZER = re.compile(r"<review_text>(.*?)</review_text>", re.DOTALL)


def csv_rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        yield from csv.DictReader(file)


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8", "replace").split("\n") if line.strip()]


def table(
    path: Path, text: str, label: str, polarities: Mapping[str, str], split: str | None = None
) -> Iterator[Example]:
    for row in csv_rows(path):
        if row[text].strip():
            grades = GRADES[polarities[row[label][:3]]]
            yield Example(row[text].strip(), split or hashed_split(row[text]), grades)


def sheet(path: Path, polarities: Mapping[str, str]) -> Iterator[Example]:
    for *_, text, label in (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()[1:]
    ):
        if isinstance(text, str) and text.strip():
            grades = GRADES[polarities[str(label).removesuffix(".0")]]
            yield Example(text.strip(), hashed_split(text), grades)


def phones(path: Path) -> Iterator[Example]:
    for row in csv_rows(path):
        if text := row["body"].strip():
            yield Example(text, hashed_split(row["asin"]), (int(row["rating"]),), group=row["asin"])


def tablets(path: Path) -> Iterator[Example]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["reviews.text"].strip() and row["reviews.rating"].isdigit():
                yield Example(row["reviews.text"].strip(), TEST, (int(row["reviews.rating"]),))


def amazon_stars(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("*.txt")):
        for line in lines(path):
            stars, text = line.split("####")[:2]
            yield Example(text.strip(), hashed_split(text), (int(stars),), group=path.stem)


def blitzer(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("*/*.review")):
        for text in _BLITZER.findall(path.read_text("utf-8", "replace")):
            yield Example(
                html.unescape(text).strip(), TEST, GRADES[path.stem], group=path.parent.name
            )


def sentube(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("*/*/*.txt")):
        for line in lines(path):
            yield Example(line.strip(), path.parent.name, GRADES[WORDS[path.stem]])


def pros_and_cons(folder: Path) -> Iterator[Example]:
    for name, polarity in (("IntegratedPros.txt", POSITIVE), ("IntegratedCons.txt", NEGATIVE)):
        for line in lines(folder / name):
            if text := html.unescape(re.sub(r"</?(Pros|Cons)>", "", line)).strip():
                yield Example(text, hashed_split(text), GRADES[polarity])


def youtube_comments(path: Path) -> Iterator[Example]:
    for line in lines(path):
        text = json.loads(line)["text"].strip()
        yield Example(text, hashed_split(text))


def youtube_spam(folder: Path) -> Iterator[Example]:
    """The grade stands for the label: 1 is spam and 3 is not."""
    for path in sorted(folder.glob("*.csv")):
        for row in csv_rows(path):
            yield Example(
                row["CONTENT"], TRAIN, (1 if row["CLASS"] == "1" else 3,), group=path.stem
            )
