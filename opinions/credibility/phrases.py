"""Stock phrases: a reply that agrees or disputes, and a writer who changed products."""

import re
import tomllib
from pathlib import Path

from opinions.languages.arabic import fold
from opinions.text.cleaning import clean


def _pattern(listed: str) -> re.Pattern[str]:
    phrases = (re.escape(fold(phrase.strip())) for phrase in listed.split(","))
    return re.compile(rf"\b[وف]?(?:{'|'.join(phrases)})")


_PATTERNS = {
    n: _pattern(text)
    for n, text in tomllib.loads(
        Path(__file__).with_name("phrases.toml").read_text("utf-8")
    ).items()
}


def _has(name: str, text: str) -> bool:
    return bool(_PATTERNS[name].search(fold(clean(text).text)))


def tells_of_a_switch(text: str) -> bool:
    return _has("switch", text)


def stance(reply: str) -> int:
    """-1 if the reply disputes what it answers, 1 if it agrees, else 0."""
    return -1 if _has("dispute", reply) else int(_has("agree", reply))
