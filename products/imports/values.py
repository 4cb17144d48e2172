"""Reads single cells as people and crawlers spell them. Each function raises ValueError with the reason."""

import html
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any

import nh3

from opinions.languages.arabic import fold

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "DMY", "MDY", "YMD"
ESTIMATE = "about "
_NOTHING = frozenset(
    "".join(letters)
    for mark in ("na", "n/a", "#n/a", "nan", "null", "none", "nil", "-", "--", "—", "\\n")
    for letters in product(*zip(mark, mark.upper(), strict=True))
) | {"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_DIGITS = str.maketrans(
    "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬\xa0\u202f", "01234567890123456789.,  ", "\u200e\u200f\u061c"
)
_NUMBER = r"\d+(?:[.,]\d+)?"
_RATING = re.compile(
    rf"({_NUMBER}) ?(?:(%)|(?:stars? )?(?:/|out of|of|من|von|sur|de) ?({_NUMBER}))?[^\d]{{0,12}}"
)
_STARS_IN_TITLE = re.compile(r"^\s*([1-5](?:[.,]\d)? out of 5 stars)\s*", re.IGNORECASE)
_AUTOMATIC_TITLE = re.compile(r"(?:one|two|three|four|five|[1-5]) stars?\W*", re.IGNORECASE)
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?e[+-]\d\d?")
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NUMERIC_DATE = re.compile(r"(\d{1,2})[-/. ](\d{1,2})[-/., ]+(\d{4}|\d\d)(?![\d/.-])")
_LATER_DATE = re.compile(r"(?<![\d:/.-])(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?![\d/-]|\.\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?!\d)")
_ISO_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]")
_TIME = re.compile(r"(?<![\d:+-])\d\d?:\d\d(?::\d\d(?:\.\d+)?)?")
_RELATIVE = re.compile(r"^about |\bago\b|yesterday|today|منذ|قبل|پہلے")
_TRUTHS = {
    True: fold(
        "true t yes y 1 1.0 x verified verified-purchase wahr vrai ja oui نعم صحيح ہاں جی"
    ).split(),
    False: fold(
        "false f no n 0 0.0 unverified not-verified falsch faux nein non لا خطأ نہیں"
    ).split(),
}
_EARLIEST, _LATEST = date(1990, 1, 1), date(2100, 1, 1)
_EXCEL_EPOCH = date(1899, 12, 30)


def _digits(cell: str) -> str:
    """In Western digits and lower case, and without a spreadsheet's exponent."""
    text = cell.translate(_DIGITS).lower()
    return f"{Decimal(text.replace(',', '.')).normalize():f}" if _EXPONENT.fullmatch(text) else text


def identifier(cell: str) -> str:
    if "+" in cell and _EXPONENT.fullmatch(cell.lower()):
        raise ValueError(f"A spreadsheet has rounded the id to {cell}. Save that column as text.")
    return cell


def string(value: Any) -> str:
    return strings([value])[0]


def strings(cells: Sequence[Any]) -> list[str]:
    """Empty for what marks a missing value."""
    try:
        texts = list(map(str.strip, cells))
    except TypeError:
        texts = [_spelled(cell).strip() for cell in cells]
    return [
        ""
        if text in _NOTHING
        else text
        if text.isascii() and "\x00" not in text
        else unicodedata.normalize(
            "NFC", text.encode(errors="ignore").replace(b"\x00", b"").decode()
        )
        for text in texts
    ]


def _spelled(value: Any) -> str:
    """A spreadsheet's 123.0 is "123"."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def prose(value: str, is_html: bool = False) -> str:
    """Line breaks and entities as a reader saw them. Other markup is a writer's own text, unless `is_html`."""
    if "<" in value:
        value = re.sub(r"<br\s*/?>", "\n", value, flags=re.IGNORECASE)
    if is_html:
        value = nh3.clean(value, tags=set())
    if "&" in value:
        value = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value)
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    return value.strip()


def title_and_stars(title: str) -> tuple[str, str]:
    """A title without the stars that shops put in it, which must not reach analysis."""
    glued = _STARS_IN_TITLE.match(title)
    rest = title[glued.end() :] if glued else title
    return "" if _AUTOMATIC_TITLE.fullmatch(rest) else rest, glued[1] if glued else ""


@lru_cache(maxsize=1000)
def rating(cell: str) -> tuple[float, float | None]:
    """The value, and the scale if the cell says it."""
    text = _digits(cell).removeprefix("rated ").replace("\ufe0f", "")
    text = re.sub(r"(?<=\d)(?: ?½| 1/2)", ".5", text)
    text = re.sub(rf"({_NUMBER}) میں سے ({_NUMBER})", r"\2/\1", text)
    if text and set(text) <= set("★⭐☆* "):
        return sum(map(text.count, "★⭐*")), 5
    if (word := text.removesuffix("s").removesuffix(" star")) in _NUMBER_WORDS:
        return _NUMBER_WORDS[word], None
    if not (match := _RATING.fullmatch(text)):
        raise ValueError(f"“{cell[:40]}” is not a rating.")
    return float(match[1].replace(",", ".")), 100 if match[2] else float(
        match[3].replace(",", ".")
    ) if match[3] else None


def stars(cell: str, scale: float) -> float | None:
    """From 1 to 5. Crawlers write 0 for a review without stars."""
    value, own_scale = rating(cell)
    best = own_scale or scale
    if value > best:
        raise ValueError(f"The rating {cell[:40]} is outside the scale of 1 to {best:g}.")
    return round(max(1, value * 5 / best), 2) if value else None if best == 5 else 1


@lru_cache(maxsize=5000)
def votes(cell: str) -> int:
    text = re.sub(r"^(?:helpful|likes?|مفيد) ?[(:] ?", "", _digits(cell).lstrip("["))
    if text.startswith(("one ", "a ", "شخص")):
        return 1
    if scaled := re.match(rf"({_NUMBER}) ?(k|m|ألف|ہزار)(?!\w)", text):
        number = round(float(scaled[1].replace(",", ".")) * (1e6 if scaled[2] == "m" else 1e3))
    elif whole := re.match(
        r"\d+" if cell.startswith("[") else r"\d{1,3}(?:[,.' ]\d{3})+(?!\d)|\d+", text
    ):
        number = int(re.sub(r"\D", "", whole[0])[:12])
    elif re.fullmatch(r"-\d+|helpful", text):
        return 0
    else:
        raise ValueError(f"“{cell[:40]}” is not a number of votes.")
    return min(number, 2**31 - 1)


def truth(cell: str) -> bool:
    for value, words in _TRUTHS.items():
        if fold(cell.lower()).replace(" ", "-") in words:
            return value
    raise ValueError(f"“{cell[:40]}” is not a yes or a no.")


def without_times(cells: list[str]) -> list[str]:
    """Far fewer days differ than moments, so they need parsing less often."""
    if max(map(len, cells)) <= len("2000-01-01"):
        return cells
    return [
        match[1] if (match := _ISO_MOMENT.match(cell)) else _TIME.sub("12:00", cell)
        for cell in cells
    ]


@lru_cache(maxsize=20_000)
def date_parts(cell: str) -> tuple[int, int, int] | None:
    """The numbers of a date whose day and month could stand either way around."""
    text = cell.translate(_DIGITS)
    match = _NUMERIC_DATE.match(text) or _LATER_DATE.search(text)
    if match and re.search(r"(?<!\d)\d{4}\b", text[: match.start()]):  # A time, as in 10.30.15.
        return None
    return (int(match[1]), int(match[2]), int(match[3])) if match else None


@cache
def _date_parser() -> "DateDataParser":
    from dateparser.date import DateDataParser  # noqa: PLC0415 - slow to load, and most files never need it

    settings: Any = {
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
        "PREFER_DATES_FROM": "past",
    }
    return DateDataParser(languages=["en", "ar", "ur", "de", "fr", "es"], settings=settings)


@lru_cache(maxsize=20_000)
def _worded_day(text: str, _today: date) -> date | None:
    moment = _date_parser().get_date_data(text).date_obj if len(text) < 80 else None
    return moment.date() if moment else None


def day(cell: str, order: str) -> tuple[date, bool]:
    """The date, and whether it is an estimate such as "a year ago"."""
    text = _digits(cell).removesuffix(" (edited)").rpartition(" on ")[2]
    with suppress(ValueError, OverflowError, OSError):
        exact = text.removeprefix(ESTIMATE)
        found = _numeric_day(exact, order) or _worded_day(exact, datetime.now(UTC).date())
        if found and _EARLIEST <= found < _LATEST:
            return found, bool(_RELATIVE.search(text))
    raise ValueError(f"“{cell[:40]}” is not a date.")


def any_day(cell: str) -> tuple[date, bool]:
    """With the day first, or else the month."""
    with suppress(ValueError):
        return day(cell, DAY_FIRST)
    return day(cell, MONTH_FIRST)


def _numeric_day(text: str, order: str) -> date | None:
    if match := _YEAR_FIRST.match(text) or re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text):
        return date(*map(int, match.groups()))
    if re.fullmatch(_NUMBER, text):
        number = float(text.replace(",", "."))
        if number < 100_000:
            return _EXCEL_EPOCH + timedelta(int(number))
        while number > 1e10:  # Milliseconds or microseconds.
            number /= 1000
        return datetime.fromtimestamp(number, UTC).date()
    if parts := date_parts(text):
        first, second, year = parts[::-1] if order == YEAR_FIRST and parts[2] < 100 else parts
        year += 0 if year > 99 else 2000 if year < 90 else 1900
        return date(year, first, second) if order == MONTH_FIRST else date(year, second, first)
    return None
