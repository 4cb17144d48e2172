"""Builds the weights that tell languages apart."""

import gettext
import random
import re
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from opinions.evaluation.english import is_english
from opinions.languages import LANGUAGES, OTHER_LANGUAGE
from opinions.languages.detection import (
    ARABIC_SCRIPT,
    BUCKETS,
    LATIN,
    WEIGHTS,
    buckets,
    script_words,
)
from opinions.text.cleaning import clean
from opinions.training import sources

_PUBLIC = {
    "en": ("amazon-stars", "youtube", "sentube", "pixie", "pros-cons", "m-absa-phone-en"),
    "ar": ("prod", "arabic-apps", "amazon-eg", "restaurants", "m-absa-phone-ar"),
    "ur": ("sau18", "urdu-products"),
    "ur-Latn": ("ruecd",),
}
_FOREIGN = "es pt fr de it nl tr id ms pl ro sv sw cs hu fi da vi hr sq az fa ckb".split()
_MOST_A_CORPUS = 4000
_ROMAN_URDU_WORD = re.compile(
    r"\b(hai|hy|h|he|ka|ki|ke|ko|se|ne|nahi|nhi|bhi|aur|ha|k|b)\b", re.IGNORECASE
)


def _interface_strings(code: str) -> list[str]:
    """Django's translations are a small sample of very many languages."""
    spec = find_spec("django")
    texts: list[str] = []
    for path in sorted(
        Path(spec.origin if spec and spec.origin else "").parent.rglob(f"{code}/LC_MESSAGES/*.mo")
    ):
        with path.open("rb") as file:
            catalog = vars(gettext.GNUTranslations(file))["_catalog"]
        texts += [
            re.sub(r"%\S+|\{\S*\}|<.*?>", "", t) for key, t in catalog.items() if key and key != t
        ]
    return [text for text in texts if len(text.split()) > 2]


def _texts(root: Path, rng: random.Random) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    for code in LANGUAGES:
        texts[code] = [example.text for example in sources.written(root, code)] * 2
        for name in _PUBLIC[code]:
            found = [example.text for example in sources.public(root, name)]
            if code == "ur-Latn":  # The corpus holds English too.
                found = [text for text in found if _ROMAN_URDU_WORD.search(text)]
            texts[code] += rng.sample(
                found, min(len(found), _MOST_A_CORPUS * (3 if code == "ur-Latn" else 1))
            )
    phones = [example.text for example in sources.public(root, "phones")]
    english = dict(zip(phones, is_english(phones), strict=True))
    texts["en"] += [text for text in phones if english[text]][::2]
    texts[OTHER_LANGUAGE] = [
        t for t in phones if not english[t] and (len(t.split()) > 3 or "xcelente" in t)
    ] * 2
    texts[OTHER_LANGUAGE] += (sources.DATA / "other-languages.txt").read_text(
        "utf-8"
    ).splitlines() * 6
    texts[OTHER_LANGUAGE] += [text for code in _FOREIGN for text in _interface_strings(code)]
    # People type Urdu and Persian on Arabic keyboards, too.
    arabic_keyboard = str.maketrans("کیہھ", "كيهه")
    texts["ur"] += [text.translate(arabic_keyboard) for text in texts["ur"][::4]]
    return texts


def _matrix(rows: list[list[str]]) -> csr_matrix:
    columns, values, ends = [], [], [0]
    for words in rows:
        for found in map(buckets, words):
            columns += found
            values += [(len(found) * len(words)) ** -0.5] * len(found)
        ends.append(len(columns))
    return csr_matrix((values, columns, ends), shape=(len(rows), BUCKETS))


def build(root: Path) -> None:
    rng = random.Random(0)
    rows, labels = list[list[str]](), list[int]()
    for code, texts in _texts(root, rng).items():
        for text in texts:
            candidates, words = script_words(clean(text).text)
            if words and candidates in {LATIN, ARABIC_SCRIPT} and code in candidates:
                start = rng.randrange(max(1, len(words) - 4))
                rows += words[:30], words[start : start + rng.randint(3, 6)]
                labels += [candidates.index(code)] * 2
    model = LogisticRegression(C=4, fit_intercept=False, max_iter=150).fit(_matrix(rows), labels)
    np.savez_compressed(WEIGHTS, weights=(np.round(model.coef_.T * 32) / 32).astype(np.float16))
