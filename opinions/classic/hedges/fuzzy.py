"""How hedges change a descriptor's strength."""

from dataclasses import dataclass

from opinions.languages.language import Language

CONCENTRATOR, DILATOR = 2, 0.5


@dataclass(frozen=True, slots=True)
class Hedging:
    """`degree` is 1 where no concentrator or dilator stands."""

    degree: float = 1
    inverted: bool = False
    words: tuple[str, ...] = ()


def hedging(before: list[str], language: Language) -> Hedging:
    """The hedges among the words that lead up to a descriptor."""
    degree, inverted, found = 1.0, False, []
    for index, word in enumerate(before):
        if word in language.inverters and before[index + 1 : index + 2] != ["only"]:
            inverted = not inverted
        elif word in language.concentrators and index >= len(before) - 2:
            degree = CONCENTRATOR
        elif word in language.dilators and index >= len(before) - 2:
            degree = DILATOR
        else:
            continue
        found.append(word)
    return Hedging(degree, inverted, tuple(found))


def fuzzy(strength: float, degree: float) -> float:
    return float(1 - (1 - strength) ** degree)


def valence_points(strength: float, degree: float) -> float:
    """Polanyi and Zaenen's 1, 2 or 3 points, scaled to end at 1. The strength plays no part."""
    return {DILATOR: 1, CONCENTRATOR: 3}.get(degree, 2) / 3
