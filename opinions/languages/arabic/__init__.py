import re
from pathlib import Path

from camel_tools.utils.normalize import (
    normalize_alef_ar,
    normalize_alef_maksura_ar,
    normalize_teh_marbuta_ar,
)

from opinions.languages.language import declare

# Not where the letter begins a noun of its own, such as weight, meal or interface.
_AND = re.compile(
    "و(?=\\w{3})(?!زن|جب|اجه|صل|صول|سا[ئدي]|قت|اي|اق|ضوح|ضع|حد|رق|كيل|ظ|جود|اتس|يندوز)"
)
_FROM_PERSIAN_KEYBOARDS = str.maketrans("کیہھۃ", "كيههه")


def fold(text: str) -> str:
    if text.isascii():
        return text
    text = normalize_alef_ar(text.translate(_FROM_PERSIAN_KEYBOARDS))
    return str(normalize_teh_marbuta_ar(normalize_alef_maksura_ar(text)))


ARABIC = declare("ar", Path(__file__).with_name("words.toml"), fold, _AND)
