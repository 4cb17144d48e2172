"""Words and punctuation marks of cleaned text."""

import re

from opinions.findings import Span

# A line break that follows a word stands in for a full stop.
_TOKEN = re.compile(r"[^\W_]+(?:'[a-z]+)?|[^\w\s]|(?<=\w)\n")


def tokenize(cleaned: str) -> tuple[list[str], list[Span]]:
    matches = list(_TOKEN.finditer(cleaned))
    return [match[0] for match in matches], [match.span() for match in matches]
