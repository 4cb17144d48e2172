"""What the readers of every format give."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from products.imports.layouts import Shape

Recognizer = Callable[[tuple[str, ...]], Shape]


@dataclass(frozen=True, slots=True)
class Record:
    """`number` is the row as a spreadsheet shows it, the line, or the place in a JSON list."""

    number: int
    cells: Mapping[str, Any]
    fault: str = ""
