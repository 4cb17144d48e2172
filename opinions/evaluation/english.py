"""Picks the English rows of a crawl with a detector that is independent of Tarjih's own."""

from lingua import Language, LanguageDetectorBuilder


def is_english(texts: list[str]) -> list[bool]:
    languages = Language.ENGLISH, Language.SPANISH, Language.PORTUGUESE, Language.FRENCH
    detector = LanguageDetectorBuilder.from_languages(*languages).build()
    return [found == Language.ENGLISH for found in detector.detect_languages_in_parallel_of(texts)]
