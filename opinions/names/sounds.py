"""Keys under which a name's Latin, Arabic and Urdu spellings meet: its consonants, roughly."""

import re
from itertools import islice, product

# Each spelling gives every sound that it may stand for. Vowels and the like give none.
_LATIN = {
    "sh": "$", "ch": "$k", "ph": "f", "th": "ts", "ck": "k", "ce": "s", "ci": "s", "cy": "s",
    "gh": "g-", "kh": "k", "b": "b", "p": "b", "c": "k", "k": "k", "q": "k", "d": "d", "t": "t",
    "f": "f", "v": "f-", "g": "g", "j": "g", "h": "h-", "l": "l", "m": "m", "n": "n", "r": "r",
    "s": "s", "z": "s", "x": ("ks", "$", "s"),
}  # fmt: skip
_ARABIC = {
    "تش": "$", "بپ": "b", "تطٹ": "t", "ث": "ts", "جغگ": "g", "چ": "$g", "حهہھ": "h-", "خك": "k",
    "ق": "kg", "دضڈ": "d", "ذزسصظژ": "s", "رڑ": "r", "ش": "$", "فڤ": "f", "ل": "l", "م": "m", "نں": "n",
}  # fmt: skip
_SOUNDS = (
    _LATIN
    | {"تش": "$"}
    | {c: s for letters, s in _ARABIC.items() if letters != "تش" for c in letters}
)
_SPELLING = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
_MOST_CONSONANTS, _MOST_KEYS = 10, 32


def sound_keys(word: str) -> set[str]:
    """A word that begins with a vowel keeps that fact, so that "iphone" is not "phone"."""
    opening = "a" if word[0] in "aeiouاع" else ""
    choices = [_SOUNDS[spelling] for spelling in _SPELLING.findall(word)[:_MOST_CONSONANTS]]
    if word[0] == "و":  # Urdu's "v"
        choices.insert(0, "f-")
    keys = {
        re.sub(r"(.)\1+", r"\1", "".join(sounds).replace("-", ""))
        for sounds in islice(product(*choices), _MOST_KEYS)
    }
    return {opening + key for key in keys if key}
