"""The texts that training may see: none that is a test text of any set."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from opinions.evaluation import cases, corpora
from opinions.evaluation.examples import DEV, TEST, TRAIN, Example, sha1
from opinions.training import notation

DATA = Path(__file__).with_name("data")
HASH_LENGTH = 12
_DEV_EVERY = 12
_MEASURE_ONLY = {"blitzer", "labr", "tablets"}


def normalized(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower()) or text.strip()


@cache
def _held_out(root: Path) -> frozenset[str]:
    texts = [e.text for name in corpora.CORPORA for e in corpora.split(root, name, TEST)]
    texts += [
        case["text"]
        for case in cases.load((*cases.FOLDER.glob("*.jsonl"), *root.parent.glob("cases/*.jsonl")))
    ]
    return frozenset(map(normalized, texts))


def is_held_out(root: Path, example: Example) -> bool:
    return normalized(example.text) in _held_out(root)


def _allowed(root: Path, examples: list[Example]) -> list[Example]:
    """Sets every twelfth text aside for tuning. By position, so that translations stay together."""
    return [
        replace(example, split=TRAIN if index % _DEV_EVERY else DEV)
        for index, example in enumerate(examples)
        if not is_held_out(root, example)
    ]


@cache
def public(root: Path, name: str) -> list[Example]:
    if name in _MEASURE_ONLY:
        raise ValueError(f"{name} may be used for measuring only.")
    return _allowed(root, [e for e in corpora.read(root, name) if e.split != TEST])


def _parsed(path: Path, texts: dict[str, str] | None = None) -> Iterator[Example]:
    for number, line in enumerate(corpora.ratings.lines(path), 1):
        try:
            text, grade, items = notation.split_line(line)
            if texts is None or text in texts:
                yield notation.parse(texts[text] if texts else text, grade, items)
        except ValueError as error:
            print(f"Skipping {path.name}, line {number}: {error}")


def written(root: Path, language: str) -> list[Example]:
    paths = sorted((DATA / "written").glob(f"{language}.*.txt"))
    return [example for path in paths for example in _allowed(root, list(_parsed(path)))]


def labelled(root: Path) -> list[Example]:
    """Public texts with the project's own labels."""
    examples = []
    for path in sorted((DATA / "labels").glob("*.txt")):
        source = {sha1(e.text)[:HASH_LENGTH]: e.text.strip() for e in public(root, path.stem)}
        examples += _allowed(root, list(_parsed(path, source)))
    return examples
