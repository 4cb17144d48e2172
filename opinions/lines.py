"""The JSON that `tarjih analyze` and the API take and give."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from opinions.findings import Comparison, Mention, Reading
from opinions.method import Method
from opinions.names.linking import Linker
from opinions.names.matcher import Matcher
from opinions.text import MOST_CHARACTERS


@dataclass(frozen=True)
class Request:
    text: str
    product: str | None = None
    products: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, value: object) -> "Request":
        if not isinstance(value, dict) or not isinstance(value.get("text"), str):
            raise ValueError('expected an object with a "text" string')
        product, products = value.get("product"), value.get("products") or []
        if not isinstance(product, str | None):
            raise ValueError('"product" must be a string or null')
        if not isinstance(products, list) or not all(isinstance(name, str) for name in products):
            raise ValueError('"products" must be a list of strings or null')
        if len(value["text"]) > MOST_CHARACTERS:
            raise ValueError(f"the text is longer than {MOST_CHARACTERS:,} characters")
        return cls(value["text"], product or None, tuple(products))


@lru_cache(maxsize=64)
def _matcher(names: tuple[str, ...]) -> Matcher[str]:
    return Matcher((name, name) for name in names)


@lru_cache(maxsize=256)
def _linker(product: str | None, products: tuple[str, ...]) -> Linker[str]:
    at_hand = (product,) if product else ()
    names = products if not product or product in products else (product, *products)
    return Linker(_matcher(names), at_hand, frozenset(names))


def analyze(method: Method, request: Request) -> dict[str, Any]:
    """Reads one text and names the products that its findings are about."""
    reading = method.read(request.text)
    return as_json(reading, _linker(request.product, request.products)) | {"method": method.name}


def _name(product: str | None, mention: Mention | None) -> str | None:
    return product or (mention.words if mention else None)


def _comparison(comparison: Comparison, linker: Linker[str]) -> dict[str, Any]:
    subject, standard = linker.sides(comparison)
    return {
        "kind": comparison.kind,
        "subject": _name(subject, comparison.subject),
        "object": _name(standard, comparison.object),
        "preferred": comparison.preferred,
        "feature": comparison.feature,
        "evidence": list(comparison.evidence),
    }


def as_json(reading: Reading, linker: Linker[str]) -> dict[str, Any]:
    opinions = [
        {
            "product": _name(linker.owner(opinion), opinion.about),
            "feature": opinion.feature,
            "polarity": opinion.polarity,
            "intensity": opinion.intensity,
            "target": opinion.target and list(opinion.target),
            "evidence": list(opinion.evidence),
        }
        for opinion in reading.opinions
    ]
    return {
        "language": reading.language,
        "polarity": reading.polarity,
        "score": reading.score,
        "grade": reading.grade,
        "opinions": opinions,
        "comparisons": [_comparison(comparison, linker) for comparison in reading.comparisons],
    }
