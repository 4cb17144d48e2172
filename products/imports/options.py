from dataclasses import asdict, dataclass, field
from typing import Any

from products.errors import InputError


@dataclass(frozen=True)
class Options:
    """An admin's answers for one import. `columns` gives fields their headers; "" turns a field off."""

    products: list[str] = field(default_factory=list)
    category: str = ""
    source: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    date_order: str = ""
    scale: float | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class QuestionError(InputError):
    """The file can be read once the admin has answered."""
