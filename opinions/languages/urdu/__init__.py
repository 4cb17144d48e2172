from pathlib import Path

from opinions.languages.language import declare

_FROM_ARABIC_KEYBOARDS = str.maketrans("كيىهةۃۂأإ", "کییہہہہاا")


def fold(text: str) -> str:
    return text.translate(_FROM_ARABIC_KEYBOARDS)


URDU = declare("ur", Path(__file__).with_name("words.toml"), fold)
ROMAN_URDU = declare("ur-Latn", Path(__file__).with_name("roman-words.toml"))
