from dataclasses import asdict, dataclass, field
from typing import Any

from products.errors import InputError
from products.imports.values import string


@dataclass(frozen=True)
class Options:
    """An admin's answers for one import. `columns` gives fields their headers; "" turns a field off."""

    products: list[str] = field(default_factory=list)
    category: str = ""
    source: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    date_order: str = ""
    scale: float | None = None

    @classmethod
    def of(
        cls,
        products: list[str],
        category: str,
        source: str,
        pairs: list[str],
        date_order: str,
        scale: float | None,
    ) -> "Options":
        """From a command line or a request, where each column is given as FIELD=COLUMN."""
        if any("=" not in pair for pair in pairs):
            raise InputError("Write each mapping as FIELD=COLUMN, such as text=Remarks.")
        if scale is not None and not 1 <= scale <= 1000:
            raise InputError("The scale must be from 1 to 1000.")
        columns = {
            name.strip(): string(header)
            for name, _, header in (pair.partition("=") for pair in pairs)
        }
        return cls(
            list(filter(None, map(string, products))),
            string(category),
            string(source),
            columns,
            date_order,
            scale,
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class QuestionError(InputError):
    """The file can be read once the admin has answered, on its page or with these flags."""

    def __init__(self, question: str, flags: str) -> None:
        super().__init__(f"{question} Answer with {flags}.")
        self.question = question
