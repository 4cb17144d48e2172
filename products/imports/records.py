"""What the readers of every format give."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from products.imports.layouts import Shape

# A header that the readers add, where a file has several sheets or lists of reviews.
GROUP = "sheet or list"
Recognizer = Callable[[tuple[str, ...]], Shape]


class Record(NamedTuple):
    """`number` is the row as a spreadsheet shows it, the line, or the place in a JSON list.

    There are as many `cells` as `headers`.
    """

    number: int
    headers: tuple[str, ...]
    cells: Sequence[Any]
    fault: str = ""
