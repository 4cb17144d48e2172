"""The manual and the translations keep up with the code."""

import gettext
import re
import tomllib
from pathlib import Path

import pytest
from django.core.management import call_command, get_commands

from opinions.methods import METHODS, load
from products.imports.layouts import FIELDS

ROOT = Path(__file__).parents[1]
MANUAL = "".join(path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")))


def test_every_setting_command_method_and_field_is_documented():
    settings = re.findall(r'env\.\w+\(\s*"(\w+)"', (ROOT / "config/settings.py").read_text("utf-8"))
    commands = [
        f"tarjih {name}" for name, app in get_commands().items() if app in {"config", "products"}
    ]
    assert len(settings) > 5 < len(commands)
    assert [
        name for name in (*settings, *commands, *METHODS, *FIELDS) if f"`{name}" not in MANUAL
    ] == []


def test_reports_state_the_shipped_models_accuracy_as_the_manual_does():
    figures = tomllib.loads((ROOT / "opinions/evaluation/accuracy.toml").read_text("utf-8"))[
        load().stamp
    ]
    assert all(
        str(figure) in (ROOT / "docs/accuracy.md").read_text("utf-8") for figure in figures.values()
    )


@pytest.mark.parametrize("language", ["ar", "ur"])
def test_every_message_is_translated_and_compiled(language):
    folder = ROOT / f"products/locale/{language}/LC_MESSAGES"
    with (folder / "django.mo").open("rb") as file:
        compiled = {
            key if isinstance(key, str) else key[0]
            for key in gettext.GNUTranslations(file)._catalog
        }
    sources = "".join(
        path.read_text("utf-8")
        for path in (*ROOT.glob("templates/**/*.html"), *ROOT.glob("products/**/*.py"))
    )
    used = re.findall(r'(?:translate |\b_\(\s*|gettext(?:_lazy)?\(\s*)"([^"]+)"', sources)
    assert len(used) > 100
    assert {
        message
        for message in used
        if message not in compiled and message.replace("%", "%%") not in compiled
    } == set()
    assert len(compiled) == len(
        re.findall(r"^msgid ", (folder / "django.po").read_text("utf-8"), re.MULTILINE)
    )


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
