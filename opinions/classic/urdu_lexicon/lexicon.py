"""The two-step lexicon: each entry is a word with its lemma, tag and sign, and its gender, number and case where known."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opinions.languages.urdu import URDU

ADJECTIVE, NEGATION, INTENSIFIER, COPULA, FUNCTION, UNKNOWN = (
    "adjective",
    "negation",
    "intensifier",
    "copula",
    "function",
    "unknown",
)
_CLOSED = {
    NEGATION: URDU.inverters - {"نا"},
    INTENSIFIER: URDU.concentrators,
    COPULA: "ہے ہیں تھا تھی تھے ہوں ہوگا ہوگی".split(),
    FUNCTION: """کا کی کے کو نے سے میں پر تک اور یا بھی ہی تو کہ یہ وہ اس ان جو جس ہم آپ تم مجھے کیا کوئی سب ایک ہو کر
    رہا رہی رہے گیا گئی گئے ہوا ہوئی ہوئے دیا لیا سکتا سکتی سکتے ہوتا ہوتی ہوتے لیکن مگر""".split(),
}
# Urdu leaves no gap after these letters, so writers often leave the space out.
_NON_JOINERS = frozenset("اآدڈذرڑزژوےں")


@dataclass(frozen=True)
class Entry:
    word: str
    lemma: str
    tag: str
    sign: int = 0
    gender: str | None = None
    number: str | None = None
    case: str | None = None


@cache
def shipped() -> dict[str, Entry]:
    entries = [
        Entry(**entry)
        for entry in json.loads(Path(__file__).with_name("lexicon.json").read_text("utf-8"))
    ]
    closed = {word: Entry(word, word, tag) for tag, words in _CLOSED.items() for word in words}
    return {entry.word: entry for entry in entries} | closed


def segmented(words: list[str], lexicon: dict[str, Entry]) -> list[str]:
    """Joins two tokens that are one known word, and splits one that is two."""
    mended: list[str] = []
    for word in words:
        if mended and len(word) > 1 and (whole := lexicon.get(mended[-1] + word)) and whole.sign:
            mended[-1] += word
        elif word in lexicon:
            mended.append(word)
        else:
            cuts = (
                at
                for at in range(2, len(word) - 1)
                if word[:at] in lexicon and word[at:] in lexicon
            )
            cut = next((at for at in cuts if word[at - 1] in _NON_JOINERS or len(word) > 5), None)
            mended += [word[:cut], word[cut:]] if cut else [word]
    return mended
