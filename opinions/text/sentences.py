"""Sentence boundaries in cleaned text."""

import re

from opinions.findings import Span

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof pvt ltd inc co corp vs approx e.g i.e a.m p.m u.s u.k st rs gen ver".split()
)
# A full stop between digits is a decimal point. One before a letter still ends a sentence, as
# people often leave the space out, unless it is part of a site's name.
_END = re.compile(r"(?:[!?؟۔\n]|\.(?!\d|com\b|net\b|org\b|[a-z]\.))[.!?؟۔\"')\s]*")
_LAST_WORD = re.compile(r"[a-z.]+$")


def sentences(text: str) -> list[Span]:
    """Spans that cover every word, each with its closing punctuation and no outer space."""
    spans, start = [], 0
    for end in _END.finditer(text):
        if end[0] in {".", ". "}:
            word = _LAST_WORD.search(text, max(start, end.start() - 8), end.start())
            if word and word[0] in _ABBREVIATIONS:
                continue
        spans.append(trimmed(text, (start, end.end())))
        start = end.end()
    spans.append(trimmed(text, (start, len(text))))
    return [span for span in spans if span[0] < span[1]]


def trimmed(text: str, span: Span, junk: str | None = None) -> Span:
    piece = text[span[0] : span[1]]
    start = span[1] - len(piece.lstrip(junk))
    return start, start + len(piece.strip(junk))


def is_question(sentence: str) -> bool:
    return sentence.rstrip("\"') ").endswith(("?", "؟"))
