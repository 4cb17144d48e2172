"""Finds the one product that some words can mean."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from opinions.names.sounds import sound_keys
from opinions.names.tokens import (
    BRANDS,
    FILLERS,
    MAKERS,
    SERIES,
    SPELLED,
    VARIANTS,
    bare_forms,
    is_model,
    tokens,
)

Key = TypeVar("Key", bound=Hashable)
_OPTIONAL = frozenset({"4g", "5g"})
_YEAR = re.compile(r"20[012]\d")
_LONGEST_MENTION = 12
_SHORTEST_MISSPELLED = 5


class Matcher(Generic[Key]):
    """Matches across scripts, spellings and short forms. A key may have several names."""

    def __init__(self, names: Iterable[tuple[Key, str]]) -> None:
        self._names: list[tuple[Key, frozenset[str]]] = []
        self._with_token: dict[str, set[int]] = defaultdict(set)
        for key, name in names:
            parts = _joined(tokens(name))
            for token in (*parts, *(MAKERS[part] for part in parts if part in MAKERS)):
                self._with_token[token].add(len(self._names))
            self._names.append((key, frozenset(parts)))
        self._known = {*self._with_token, *VARIANTS, *BRANDS, *MAKERS}
        self._spellings = sorted(word for word in self._known if len(word) > 2 and word.isalpha())
        self._by_sound: dict[str, set[str]] = defaultdict(set)
        for word in self._spellings:
            for sound in sound_keys(word):
                self._by_sound[sound].add(word)
        self._fitting = lru_cache(maxsize=20_000)(self._fit)

    def resolve(
        self, words: str, among: Collection[Key] | None = None, exact: bool = False
    ) -> Key | None:
        """None if the words fit no product or several. `exact` wants a model, not just a brand."""
        fitting, is_specific, is_named = self._fitting(words)
        if among is not None:
            fitting = {key: fitting[key] for key in among if key in fitting}
        elif not is_named:
            return None  # "The 13" or "the Pro" means something only beside known products.
        if is_specific or exact:
            fewest = min(fitting.values(), default=0) if is_specific else 0
            fitting = {key: unsaid for key, unsaid in fitting.items() if unsaid == fewest}
        return next(iter(fitting)) if len(fitting) == 1 else None

    def containing(self, words: str) -> list[Key]:
        """Every product whose name holds all the words, those with the fewest other words first."""
        said = self._said(words)
        found = (
            sorted(self._holding(said), key=lambda index: len(self._names[index][1]))
            if said
            else []
        )
        return list(dict.fromkeys(self._names[index][0] for index in found))

    def _holding(self, said: list[set[str]]) -> set[int]:
        places = [
            set().union(*(self._with_token.get(token, ()) for token in choices)) for choices in said
        ]
        return set.intersection(*places)

    def _fit(self, words: str) -> tuple[dict[Key, int], bool, bool]:
        """The products that fit, each with the number of its telling words that were left unsaid."""
        said = self._said(words)
        if not said:
            return {}, False, False
        holding = self._holding(said) or self._holding(
            [s for s in said if not s <= _OPTIONAL] or said
        )
        heard = set().union(*said)
        is_specific = any(is_model(token) and token not in VARIANTS for token in heard)
        is_named = any(
            not (token in VARIANTS or token.isdigit()) or (is_specific and token in SERIES)
            for token in heard
        )
        # "Xiaomi 13" is a model of its own, and no short form of "Redmi 13".
        is_makers_own = (
            is_specific
            and all(token in BRANDS or token.isdigit() for token in heard)
            and bool(heard & BRANDS)
        )
        fitting: dict[Key, int] = {}
        for key, parts in (self._names[index] for index in holding):
            unsaid = parts - heard - BRANDS
            # "S24" is never the S24 Ultra, even where there is no plain S24.
            is_sibling = (is_specific and unsaid & VARIANTS) or (
                heard & _OPTIONAL and unsaid & _OPTIONAL
            )
            if not is_sibling and not (is_makers_own and unsaid & MAKERS.keys()):
                count = len(unsaid - MAKERS.keys())
                fitting[key] = min(count, fitting.get(key, count))
        return fitting, is_specific, is_named

    def _said(self, words: str) -> list[set[str]]:
        """What each word may stand for. Empty if they name nothing, or something unknown."""
        parts = tokens(words)
        if len(parts) > _LONGEST_MENTION:
            return []
        said: list[set[str]] = []
        has_stranger = ends_strangely = False
        for token in self._spelled_out(parts):
            if token in self._with_token and not (token in FILLERS and len(token) == 1):
                said.append({token})
            elif FILLERS.isdisjoint(bare_forms(token)):
                choices = {token} if token in self._known or is_model(token) else self._like(token)
                has_stranger |= not choices
                ends_strangely |= not choices and bool(said) and token.isascii()
                said += [choices] if choices else []
        # An unknown word may be an unknown brand ("Zorvan 8") or an unknown model ("Kindle Oasis").
        heard = set().union(*said)
        has_name = any(
            token.isalpha() and not is_model(token) and token not in FILLERS for token in heard
        )
        return (
            []
            if (has_stranger and not has_name) or (ends_strangely and not any(map(is_model, heard)))
            else said
        )

    def _spelled_out(self, parts: list[str]) -> list[str]:
        """Reads "اس 24" as "s24", and "one plus" as "oneplus"."""
        merged: list[str] = []
        for index, part in enumerate(parts):
            letter = next((SPELLED[form] for form in bare_forms(part) if form in SPELLED), part)
            is_filler = part in FILLERS and not "".join(parts[index + 1 : index + 2])[:1].isdigit()
            token = part if is_filler and not (merged and merged[-1][-1].isdigit()) else letter
            whole = merged[-1] + token if merged else ""
            if whole in self._known or (whole and self._sounds_whole(parts[index - 1], part)):
                merged[-1] = whole if whole in self._known else parts[index - 1] + part
            else:
                merged.append(token)
        return _joined(merged)

    def _sounds_whole(self, first: str, second: str) -> bool:
        """Urdu writes "iPhone" as two words."""
        if len(first) > 3 or first in FILLERS or first.isascii() or not second.isalpha():
            return False
        return not self._like(first) and any(
            len(s) > 2 and s in self._by_sound for s in sound_keys(first + second)
        )

    def _like(self, token: str) -> set[str]:
        for form in bare_forms(token):
            alike = {word for sound in sound_keys(form) for word in self._by_sound.get(sound, ())}
            if found := {w for w in alike if w.isascii() != form.isascii()} or {form} & self._known:
                return found
        if token.removesuffix("s") in self._known:
            return {token.removesuffix("s")}
        if len(token) < _SHORTEST_MISSPELLED:
            return set()
        near = process.extract(
            token, self._spellings, scorer=OSA.distance, score_cutoff=1 + (len(token) > 6)
        )
        alike = {
            word
            for sound in sound_keys(token)
            if len(sound) > 3
            for word in self._by_sound.get(sound, ())
        }
        return {word for word, _, _ in near if word[0] == token[0]} or alike


def _joined(parts: list[str]) -> list[str]:
    """Joins a lone letter to the number that follows it."""
    joined: list[str] = []
    for part in parts:
        if (
            joined
            and len(joined[-1]) == 1
            and "a" <= joined[-1] <= "z"
            and part[0].isdigit()
            and part not in _OPTIONAL
            and not _YEAR.fullmatch(part)
        ):
            joined[-1] += part
        else:
            joined.append(part)
    return joined
