"""What features, grades and languages are called in the reader's language."""

from collections.abc import Iterable

from django.utils.translation import get_language, get_language_bidi, gettext
from django.utils.translation import gettext_lazy as _

from opinions.discovery.glossary import translated

FEATURES = {
    "overall": _("Overall"),
    "battery": _("Battery"),
    "camera": _("Camera"),
    "display": _("Display"),
    "sound": _("Sound"),
    "performance": _("Performance"),
    "price": _("Price"),
    "build": _("Build"),
    "design": _("Design"),
    "software": _("Software"),
    "connectivity": _("Connectivity"),
    "storage": _("Storage"),
    "size": _("Size"),
    "ease-of-use": _("Ease of use"),
    "heat": _("Heat"),
    "keyboard": _("Keyboard"),
    "reliability": _("Reliability"),
    "delivery": _("Delivery"),
    "service": _("Service"),
    "other": _("Something else"),
}
GRADES = (_("Very negative"), _("Negative"), _("Neutral"), _("Positive"), _("Very positive"))
POLARITIES = {1: GRADES[3], -1: GRADES[1], 0: GRADES[2]}
LANGUAGES = {
    "en": _("English"),
    "ar": _("Arabic"),
    "ur": _("Urdu"),
    "ur-Latn": _("Roman Urdu"),
    "other": _("Other languages"),
    "": _("Unknown"),
}
REASONS = {"spam": _("Spam"), "copy": _("Copies"), "off-topic": _("Off-topic comments")}


def feature(key: str, own_label: str = "") -> str:
    return own_label or str(
        FEATURES.get(key) or translated(key.replace("-", " "), get_language() or "en").capitalize()
    )


def isolated(name: str) -> str:
    """Keeps "Galaxy S24+" in one piece inside a right-to-left sentence."""
    return f"\u2068{name}\u2069" if get_language_bidi() else name


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return (
        gettext("%(others)s and %(last)s") % {"others": gettext(", ").join(others), "last": last}
        if others
        else last
    )


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return gettext("No data")
    whole = int(share * 100 + 0.5 + 1e-9)  # Half up, as spreadsheets round.
    return f"{whole if share in {0, 1} else max(1, min(whole, 99))}%"


def versus(names: Iterable[str]) -> str:
    return gettext(" vs ").join(map(isolated, names))
