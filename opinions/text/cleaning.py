"""Removes noise from a text and remembers where each remaining character stood."""

import html
import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass

from opinions.findings import Span

_MARKS = "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"
_INVISIBLE = "\x00-\x08\x0e-\x1f\x7f\xad\u061c\u200b\u200d-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\ud800-\udfff"
_NOISE = re.compile(
    r"(?P<line><(?:br|/?p|/?div|/?li)\s?/?>)"
    r"|(?P<gap></?(?:a|b|i|u|em|strong|span)(?: [^<>]{0,500})?>|https?://\S+|www\.\S+)"
    r"|(?P<entity>&(?:[a-z]{2,6}|#\d{2,6}|#x[\da-f]{2,5});)"
    rf"|(?P<nothing>[{_MARKS}{_INVISIBLE}]+)"
    r"|(?P<shaped>[\ufb50-\ufdff\ufe70-\ufefc\uff01-\uff5e\U0001d400-\U0001d7ff]+)"
    r"|(?P<stretched>(?P<repeat>[^\d\s])(?P=repeat){2,}|[!?؟۔]{2,})"
)
# One character for one, so that offsets hold.
_PLAIN = str.maketrans(
    "İ’‘`´“”„–—\t\r\x0b\x0c\x85\xa0\u2028\u2029\u200c٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹",
    "i''''\"\"\"--  \n\n\n \n\n 01234567890123456789",
)


@dataclass(frozen=True, slots=True)
class Cleaned:
    """`edits` holds each replacement's (start, end) here and (start, end) in the original."""

    text: str
    edits: tuple[tuple[int, int, int, int], ...] = ()

    def original(self, span: Span) -> Span:
        """The span of the text as given that this span came from."""
        if not self.edits:
            return span
        return self._move(span[0], 0, 2)[0], self._move(span[1] - 1, 0, 2)[1]

    def cleaned(self, span: Span) -> Span:
        return self._move(span[0], 2, 0)[0], self._move(span[1] - 1, 2, 0)[1]

    def _move(self, position: int, source: int, to: int) -> Span:
        index = bisect_right(self.edits, position, key=lambda edit: edit[source]) - 1
        if index < 0:
            return position, position + 1
        edit = self.edits[index]
        if position < edit[source + 1]:
            return edit[to], edit[to + 1]
        moved = position - edit[source + 1] + edit[to + 1]
        return moved, moved + 1


def _replacement(match: re.Match[str]) -> str:
    noise = match[0]
    match match.lastgroup:
        case "line":
            return "\n"
        case "gap":
            return " "
        case "entity":
            return html.unescape(noise).translate(_PLAIN).lower()
        case "shaped":
            return unicodedata.normalize("NFKC", noise).lower()
        case "stretched":
            # Latin spelling doubles letters ("goood"), and two dots still mark a pause.
            return noise[:2] if noise[0] == "." or "a" <= noise[0] <= "z" else noise[-1]
    return ""


def clean(text: str) -> Cleaned:
    """Lower case, without markup, links, vowel marks, stretched letters or repeated punctuation."""
    plain = (text.replace("\r", " ") if text.isascii() else text.translate(_PLAIN)).lower()
    parts: list[str] = []
    edits = []
    done = length = 0
    for match in _NOISE.finditer(plain):
        replacement = _replacement(match)
        length += match.start() - done
        edits.append((length, length + len(replacement), *match.span()))
        parts += plain[done : match.start()], replacement
        length += len(replacement)
        done = match.end()
    return Cleaned("".join(parts) + plain[done:], tuple(edits))
