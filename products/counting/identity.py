"""The hashes that texts, their copies and their writers are known by. Stored data rests on them."""

import hmac
import re
from functools import lru_cache
from hashlib import blake2b

from opinions.languages.arabic import fold
from products.catalog.offers import digest

_LONG_TEXT_WORDS = 15
_NOBODY = re.compile(
    r"(?:amazon|kindle|a kindle|daraz|verified) (?:customer|user|buyer)|a google user|anonymous|customer|guest|cliente de amazon|عميل امازون|مجهول|\[deleted\]"
)
_COUNTED = re.compile(r"\d+|\D+\d{1,6}")
_NOT_WORD = re.compile(r"[\W_]")
_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")
_PLAIN_BYTES = _NOT_WORD.sub(" ", bytes(range(128)).decode().lower()).encode() + bytes(
    range(128, 256)
)


def writer_hash(salt: str, name: str) -> str | None:
    name = " ".join(fold(name.lower()).split())
    return (
        None
        if not name or _NOBODY.fullmatch(name)
        else hmac.digest(salt.encode(), name.encode(), "sha256").hex()[:32]
    )


@lru_cache(maxsize=50_000)
def _folded(letters: str) -> str:
    return _NOT_WORD.sub(" ", _MARKS.sub("", fold(letters)))


def words_of(body: str) -> bytes:
    """Without case, punctuation or vowel marks, and a space apart. Bytes are much the quicker."""
    plain = body if body.isascii() else _NOT_ASCII.sub(lambda run: _folded(run[0]), body.lower())
    return (
        b" ".join(plain.encode().translate(_PLAIN_BYTES).split()) or "".join(body.split()).encode()
    )


def is_long(words: bytes) -> bool:
    return words.count(b" ") >= _LONG_TEXT_WORDS - 1


def copy_key(words: bytes, writer: str | None) -> int | None:
    """Shops show one review under each of a product's listings, however short it is."""
    if not is_long(words):
        if not writer:
            return None
        words = writer.encode() + b" " + words
    return int.from_bytes(blake2b(words, digest_size=8).digest(), signed=True)


def by_id(own_id: str, scope: str) -> str:
    """A short or counted id is taken to be unique only among its product's texts."""
    is_local = len(own_id) < 10 or (own_id[-1].isdigit() and _COUNTED.fullmatch(own_id))
    return digest("id", scope if is_local else "", own_id)


def by_content(words: bytes, scope: str, writer: str | None, stars: float | None) -> str:
    known = ("writer", scope, writer) if writer else ("text", scope, f"{stars or 0:g}")
    return digest(*known, _parted(words))


def erasure_marker(words: bytes, writer: str | None) -> str | None:
    """Keeps a text out under any id or product, and a long one under any writer too."""
    if is_long(words):
        return digest("words", _parted(words))
    return digest("words", writer, _parted(words)) if writer else None


def _parted(words: bytes) -> str:
    return words.replace(b" ", b"\x1f").decode()
