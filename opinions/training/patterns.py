"""Fills the sentence frames that data/README.md describes."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from opinions.evaluation.examples import Example
from opinions.training import notation

_SLOT = re.compile(r"\{([A-Za-z_]+)(\d?)(?:\.(.))?\}")
_PRODUCTS = frozenset("ABC")
# For a filler that praises, and for one that blames.
_SIGNED = {"+": "+-", "-": "-+", ">": "><", "<": "<>", "g": "42", "n": "24"}


@dataclass(frozen=True)
class _Filler:
    words: str
    feature: str = ""
    sign: str = ""


class Patterns:
    def __init__(self, path: Path) -> None:
        self.frames: list[str] = []
        self.lists: dict[str, list[_Filler]] = defaultdict(list)
        section = ""
        for line in filter(None, map(str.strip, path.read_text("utf-8").splitlines())):
            if line.startswith("["):
                section = line.strip("[]")
            elif section == "frames":
                self.frames.append(line)
            else:
                self.lists[section].append(_Filler(*map(str.strip, line.split("|"))))

    def fill(self, frame: str, names: list[str], rng: random.Random) -> Example:
        """Raises ValueError if the result is no valid line."""
        drawn: dict[tuple[str, str], _Filler] = {}

        def slot(match: re.Match[str]) -> str:
            name, number, part = match.groups()
            if (name, number) not in drawn:
                drawn[name, number] = self._draw(name, list(drawn.values()), names, rng)
            filler = drawn[name, number]
            if part == "f":
                return filler.feature
            if part and (part not in _SIGNED or not filler.sign):
                raise ValueError(f"{match[0]} needs a filler with a sign")
            return _SIGNED[part][filler.sign == "-"] if part else _SLOT.sub(slot, filler.words)

        return notation.parse(*notation.split_line(_SLOT.sub(slot, frame)))

    def _draw(
        self, name: str, taken: list[_Filler], names: list[str], rng: random.Random
    ) -> _Filler:
        if name not in _PRODUCTS and not self.lists[name]:
            raise ValueError(f"there is no list [{name}]")
        for _ in range(10):
            filler = (
                _Filler(rng.choice(names)) if name in _PRODUCTS else rng.choice(self.lists[name])
            )
            if all(
                filler.words not in old.words
                and old.words not in filler.words
                and (not old.feature or old.feature != filler.feature)
                for old in taken
            ):
                break
        return filler
