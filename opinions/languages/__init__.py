"""The languages that Tarjih reads."""

from opinions.languages.arabic import ARABIC
from opinions.languages.english import ENGLISH
from opinions.languages.urdu import ROMAN_URDU, URDU

LANGUAGES = {language.code: language for language in (ENGLISH, ARABIC, URDU, ROMAN_URDU)}
OTHER_LANGUAGE = "other"
