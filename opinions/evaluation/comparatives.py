"""Real Arabic reviews, model-labelled as comparative or not. The labels are stored by hash."""

from pathlib import Path

from opinions.classic.arabic_comparatives import COMPARATIVE, NON_COMPARATIVE
from opinions.evaluation import corpora
from opinions.evaluation.examples import sha1

SOURCES = (
    "arabic-apps",
    "restaurants",
    "prod",
    "arabic-hotels",
    "m-absa-phone-ar",
    "m-absa-laptop-ar",
    "amazon-eg",
)
LABELS = Path(__file__).with_name("arabic-comparatives.txt")


def labelled(root: Path) -> tuple[list[str], list[str]]:
    texts = {
        sha1(example.text)[:12]: example.text
        for name in SOURCES
        for example in corpora.read(root, name)
    }
    rows = [line.split() for line in LABELS.read_text("utf-8").splitlines()]
    return [texts[key] for key, _ in rows], [
        COMPARATIVE if label == "c" else NON_COMPARATIVE for _, label in rows
    ]
