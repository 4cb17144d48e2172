"""Clusters a category's targets into features, across languages."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from opinions.discovery.glossary import english_names
from opinions.features import FEATURES
from opinions.languages import LANGUAGES
from opinions.languages.arabic import fold
from opinions.names.sounds import sound_keys

LEAST_TEXTS = 5
MOST_FEATURES = 12
_MOST_TERMS = 600
_MOST_DISTANCE = 0.35
_ARABIC_ENDINGS = re.compile("(?:ها|هم|ات|ه|ي)$")
# These add nothing to what they follow: "suction power" is suction.
_EMPTY_WORDS = frozenset(fold("power quality feature function system قوة جودة خاصية پاور").split())
_BUILT_IN = frozenset(
    term for language in LANGUAGES.values() for term in map(fold, language.features)
)


def _in_english(term: str, by_sound: Mapping[str, str]) -> str:
    """By the glossary, or as a loanword that the category's Latin-script terms also have."""
    glossary = english_names()
    words = [word for word in term.split() if word not in _EMPTY_WORDS]
    core = " ".join(words)
    stem = _ARABIC_ENDINGS.sub("", core)
    forms = (
        term,
        core,
        core.removeprefix("و"),
        stem,
        stem.removesuffix("ت") + "ه",
        "".join(words[-2:]),
        "".join(words[:2]),
    )
    for form in (spaced.replace(" ", "") for spaced in forms):
        if form in glossary:
            return glossary[form]
    if core.isascii():
        return core
    return next((by_sound[key] for key in sorted(sound_keys(core)) if key in by_sound), core)


def discover(texts_by_term: Mapping[str, int]) -> dict[str, str]:
    """The feature for each term that has one. The same counts always give the same features."""
    terms = sorted(texts_by_term.keys() - _BUILT_IN, key=lambda term: (-texts_by_term[term], term))[
        :_MOST_TERMS
    ]
    by_sound = {
        key: t
        for t in reversed(terms)
        if t.isascii() and t
        for key in sound_keys(t)
        if len(key) > 2
    }
    english = {term: name for term in terms if term and (name := _in_english(term, by_sound))}
    counts: Counter[str] = Counter()
    for term, name in english.items():
        counts[name] += texts_by_term[term]
    clusters = sorted(
        _clusters(sorted(counts)), key=lambda names: (-sum(counts[n] for n in names), names)
    )
    features: dict[str, str] = {}
    for names in clusters[:MOST_FEATURES]:
        key = max(names, key=lambda name: (name.isascii(), counts[name])).replace(" ", "-")
        if sum(counts[name] for name in names) >= LEAST_TEXTS and key not in {*FEATURES, "other"}:
            features |= dict.fromkeys(names, key)
    return {term: features[name] for term, name in english.items() if name in features}


def _clusters(names: list[str]) -> list[list[str]]:
    if len(names) < 2:
        return [names] if names else []
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4)).fit_transform(names).toarray()
    model = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=_MOST_DISTANCE
    )
    grouped = defaultdict(list)
    for name, label in zip(names, model.fit_predict(vectors), strict=True):
        grouped[label].append(name)
    return list(grouped.values())
