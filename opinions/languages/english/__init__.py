from pathlib import Path

from opinions.languages.language import declare

ENGLISH = declare("en", Path(__file__).with_name("words.toml"))
