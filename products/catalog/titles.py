"""Makes a product's short name of a shop's title. Titles with the same key are one product.

Only what is certain is dropped. A word that might tell two products apart stays in the name.
"""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from opinions.languages.arabic import fold
from opinions.names.tokens import BRANDS, MAKERS, SERIES, SPELLED, VARIANTS

LONGEST_NAME = 70
_WORDS = tomllib.loads(Path(__file__).with_name("titles.toml").read_text("utf-8"))


def _any(*names: str) -> re.Pattern[str]:
    whole_words = "|".join(
        rf"(?:{_WORDS[name]})" + ("" if name == "specification" else r"(?!\w)") for name in names
    )
    return re.compile(rf"(?<![\w.])(?:{whole_words})", re.IGNORECASE)


_PHONE = _any("carrier", "kind")
_NOISE = _any("capacity", "condition", "carrier", "specification", "kind", "color")
_CAPACITY, _CARRIER = _any("capacity"), _any("carrier")
_VARIATION, _COLOR = _any("condition", "color"), _any("color")
_ACCESSORY, _GENERATION, _YEAR, _CHIP = map(_any, ("accessory", "generation", "year", "chip"))
_EDITION = _any("edition")
_BREAK = re.compile(r"\s[-–—|]\s?|-\s|[,،|()\[\]]")
_SCREEN = re.compile(
    r"""(?<![\w.])(\d\d?(?:\.\d+)?)[ -]?(?:["”″]|in\b|inch|(?:hd )?display)""", re.IGNORECASE
)
_PART_NUMBER = re.compile(r"(?=.*\d)(?=.*[a-z])(?:(?=.*\d{3})[\w/-]{5,}|\w+[/-]\w+)", re.IGNORECASE)
_NUMBERED_PHONE = re.compile(r"\bphone(?= \d(?![\d.]| ?(?:gb|in|\"|g\b)))", re.IGNORECASE)
# "8/128" after a model's number is its memory and its capacity.
_BOTH_MEMORIES = re.compile(
    r"(\d.*? )\d\d? ?(?:gb)?[+/](32|64|128|256|512)(?: ?gb)?\b", re.IGNORECASE
)
_PRAISE = re.compile(
    rf"^(?:(?:{_WORDS['praise']}) )+(?=(?:{'|'.join(BRANDS | MAKERS.keys())})\b)", re.IGNORECASE
)
_5G = re.compile(r"(?<![\w.])5g\b(?! ?(?:wi-?fi|capable|ready))", re.IGNORECASE)
_ONLY_5G = re.compile(rf"(?:{_WORDS['only_5g']})\b")
_NAMES = {word: name for name, words in _WORDS["spelled"].items() for word in fold(words).split()}
_MAKES = BRANDS | MAKERS.keys()
_MODEL = re.compile(r"(?!5g$).*\d.*|[a-z]|[ivx]+|x[rs]|se", re.IGNORECASE)
_LATE_MODEL = re.compile(r"[a-z]{1,2}\d{1,3}[a-z]?\+?|\d\d?[a-z]?\+?", re.IGNORECASE)
_GLUED_VARIANT = re.compile(rf"(?<=\d)-(?=(?:{'|'.join(VARIANTS)})\b)", re.IGNORECASE)
_EXTRAS = re.compile(r"\b(?:with |w/|includes?)", re.IGNORECASE)
_STOP = re.compile("|".join(p.pattern for p in (_NOISE, _BREAK, _5G)), re.IGNORECASE)
_FAR = re.compile(f"{_any('carrier', 'specification').pattern}|{_SCREEN.pattern}", re.IGNORECASE)
_FAMILIES = SERIES | {"tab", "pad", "book", "watch", "5g"}
_LEFT_UNSAID = frozenset({"moto", "galaxy", "phone", "inch"})
_LARGEST_PHONE, _SMALLEST_LAPTOP = 6.99, 11


@dataclass(frozen=True, slots=True)
class Title:
    name: str
    key: str


def _in_latin(words: list[str]) -> list[str]:
    """A name that begins with a known maker or line in Arabic letters."""
    if _NAMES.keys().isdisjoint(words[:3]):
        return words
    return [_NAMES.get(word) or SPELLED.get(word, word) for word in words]


def key_of(name: str) -> str:
    """The same for "Galaxy S24+" and "Samsung Galaxy S24 Plus"."""
    spelled = fold(unicodedata.normalize("NFKC", name).lower()).replace("+", " plus ")
    spelled = spelled.replace("fan edition", "fe")
    words = re.findall(
        r"\d+(?:\.\d+)?|[^\W\d_]+|#", re.sub(r"\d", lambda digit: str(int(digit[0])), spelled)
    )
    words = _in_latin(words)
    makers = [MAKERS[word] for word in words[:1] if word in MAKERS and word not in BRANDS]
    said = [word for word in (*makers, *words) if word not in _LEFT_UNSAID] or words
    once = [w for at, w in enumerate(said) if len(w) < 2 or not w.isalpha() or w not in said[:at]]
    key = " ".join(once)[:180] or name[:180]
    return re.sub(r" 5 g\b", "", key) if _ONLY_5G.match(key) else key


@lru_cache(maxsize=10_000)
def parse(title: str, brand: str = "") -> Title:
    title = _BOTH_MEMORIES.sub(r"\1\2GB", " ".join(title.split()), count=1)
    name = (
        _device_name(title) if _is_device(title) else _plain_name(_CAPACITY.sub(",", title))
    ) or title
    known = {*BRANDS, *MAKERS, *_NAMES, *fold(brand.lower()).split()[:1]}
    if (
        brand
        and known.isdisjoint(re.findall(r"[\w&']+", fold(name.lower())))
        and brand.lower() not in name.lower()
    ):
        name = f"{brand} {name}"
    short = name if len(name) <= LONGEST_NAME else name[:LONGEST_NAME].rpartition(" ")[0] + "…"
    return Title(short, key_of(name))


def is_accessory(name: str) -> bool:
    return bool(_ACCESSORY.search(name))


def _is_device(title: str) -> bool:
    """A case is not sold by capacity and carrier, but a phone that is may come with a case."""
    is_surely = _CAPACITY.search(title) and _CARRIER.search(title)
    main = (_NOISE if is_surely else _EXTRAS).split(title)[0]
    is_known_line = not MAKERS.keys().isdisjoint(
        _in_latin(re.split("[ ,]+", fold(title.lower()))[:3])
    )
    has_specification = _CARRIER.search(title) or (
        _CAPACITY.search(title) and (is_known_line or _PHONE.search(title))
    )
    return bool(has_specification) and not is_accessory(main)


def _plain_name(title: str) -> str:
    """Drops only those parts that are a color or a condition and nothing else."""
    first, *others = [part.strip() for part in _BREAK.split(title) if part.strip()] or [""]
    kept = [part for part in others if _VARIATION.sub("", part).strip(" /&")]
    color = next((m for m in _VARIATION.finditer(first) if m.end() == len(first)), None)
    if color and re.search(
        r"\d\w*\+? (?:(?:ultra|pro|max|plus|fe|mini) )*$", first[: color.start()], re.IGNORECASE
    ):
        return ", ".join([first[: color.start()].strip(), *kept])
    return title if kept == others and "," not in title else ", ".join([first, *kept])


def _device_name(title: str) -> str:
    words, rest = _head(_GLUED_VARIANT.sub(" ", _PRAISE.sub("", title)))
    words += _late_words(words, rest)
    plain = [word for word in words if not _PART_NUMBER.fullmatch(word)]
    # Where nothing else tells the model, as in "Vivo Y100i Pro", the number does.
    if _has_number(plain) or (_PHONE.search(title) and _has_model(plain)):
        words = plain
    if all(word.lower() in BRANDS for word in words) or (
        len(words) == 1 and words[0].isalpha() and words[0].lower() not in MAKERS
    ):
        return ""
    name = " ".join(map(_tidy, words))
    if _5G.search(title) and not _5G.search(name) and not _ONLY_5G.match(key_of(name)):
        name += " 5G"
    name = re.sub(r"(?i)(?<=pixel) phone\b|(?<=\+) plus\b", "", name)
    details = ", ".join(detail for detail in _details(title) if key_of(detail) not in key_of(name))
    return f"{name} ({details})" if details else name


def _tidy(word: str) -> str:
    is_name = word.lower() in _MAKES and len(word) > 3
    return (
        word.capitalize()
        if is_name and (word.isupper() or word.islower()) and word[0] not in "iI"
        else word
    )


def _head(title: str) -> tuple[list[str], str]:
    """The words before the specification begins, and all that follows them."""
    marked = _NUMBERED_PHONE.sub("\x00", _GENERATION.sub(",", title))
    marked = re.sub(r"(?<=\w)-(?=\d+ ?[gt]b)", ", ", marked, flags=re.IGNORECASE)
    stops = sorted(
        match.span() for pattern in (_NOISE, _BREAK, _SCREEN) for match in pattern.finditer(marked)
    )
    words: list[str] = []
    start = 0
    for stop, end in (*stops, (len(marked), len(marked))):
        if _is_in_name(marked, stop, end):
            continue
        words += marked[start:stop].replace("\x00", "Phone").split()
        # A shop's or carrier's words may come first, and a dash may follow the brand.
        if any(word.lower() not in BRANDS for word in words):
            return words, marked[stop:]
        if words and not _BREAK.fullmatch(marked, stop, end):
            return words, ""
        start = max(start, end)
    return words, ""


def _is_in_name(title: str, start: int, end: int) -> bool:
    """As the color in "Nubia Red Magic 8" is."""
    if not _COLOR.fullmatch(title, start, end):
        return False
    before, after = title[:start].split(), _STOP.split(title[end:])[0].split()
    return (
        not _MAKES.isdisjoint(map(str.lower, before))
        and not _has_code(before)
        and _has_number(after[1:2])
        and after[0].isalpha()
    )


def _has_code(words: list[str]) -> bool:
    """Such as "S24", "X" or "SE"."""
    return any(map(_MODEL.fullmatch, words))


def _has_number(words: list[str]) -> bool:
    return any(_MODEL.fullmatch(word) and not word.isalpha() for word in words)


def _has_model(words: list[str]) -> bool:
    own = [word for word in words if word.lower() not in BRANDS | _FAMILIES]
    return len(own) > 1 or _has_code(own)


def _late_words(words: list[str], rest: str) -> list[str]:
    """Those of the name that stand apart from it, as in "Galaxy, S24, 256GB (Ultra)"."""
    near = _FAR.split(rest)[0]
    loose = [part.split() for part in _STOP.split(near) if part.strip()]
    apart = [_5G.sub("", _CAPACITY.sub("", part)).split() for part in _BREAK.split(rest)]
    name = list(words)
    for part in loose + apart:
        said = {word.lower() for word in name}
        others = [word for word in part if word.lower().rstrip("+") not in VARIANTS]
        is_model = part in loose and (
            (said <= _MAKES and part == loose[0] and part in apart[1:2])
            or (not _has_code(name) and _LATE_MODEL.fullmatch(" ".join(others)))
        )
        if is_model or not others or _EDITION.fullmatch(" ".join(part)):
            name += [word for word in part if word.lower() not in said]
    return name[len(words) :]


def _details(title: str) -> list[str]:
    details = [f"Gen {match[1] or match[2]}" for match in _GENERATION.finditer(title)][:1]
    details += [
        m[0]
        for m in _YEAR.finditer(title)
        if not re.match(r" ?(?:x|mah|-\d)", title[m.end() :], re.IGNORECASE)
        and not title[: m.start()].endswith(("-", "/"))
    ][:1]
    size = next((float(match[1]) for match in _SCREEN.finditer(title)), 0)
    if size > _LARGEST_PHONE and not re.search("phone", title, re.IGNORECASE):
        details.append(f"{size:g}-inch")
    if size >= _SMALLEST_LAPTOP:
        details += _CHIP.findall(title)[:1]
    return details
