"""Readers for public corpora. docs/accuracy.md lists the folders that they expect."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from opinions.evaluation.corpora import aspects, comparisons, ratings
from opinions.evaluation.corpora.ratings import SIGNS, WORDS
from opinions.evaluation.examples import TEST, Example

_elsahar = partial(ratings.table, text="text", label="polarity", polarities=SIGNS)
_phone = partial(aspects.m_absa, dev_is_test=True)
_RUECD = {"0": "negative", "1": "positive", "2": "neutral"}

CORPORA: dict[str, tuple[str, Callable[[Path], Iterator[Example]]]] = {
    "m-absa-phone-en": ("aspects/m-absa/phone/en", _phone),
    "m-absa-phone-ar": ("aspects/m-absa/phone/ar", _phone),
    "m-absa-laptop-en": ("aspects/m-absa/laptop/en", aspects.m_absa),
    "m-absa-laptop-ar": ("aspects/m-absa/laptop/ar", aspects.m_absa),
    "acos": ("aspects/acos/Laptop-ACOS", aspects.acos),
    "dmaste": ("aspects/dmaste", aspects.triplets),
    "amazon-eg": ("aspects/amazon-eg", partial(aspects.triplets, dev_is_test=True)),
    "semeval-laptops": (
        "aspects/semeval14",
        partial(aspects.semeval, train="Laptop_Train_v2.xml", test="Laptops_Test_Gold.xml"),
    ),
    "arabic-hotels": (
        "aspects/semeval16-arabic-hotels",
        partial(aspects.semeval, train="AR_Hotels_Train_SB1.xml", test="AR_HOTE_SB1_TEST.xml.gold"),
    ),
    "pros-cons": ("aspects/pros-cons", ratings.pros_and_cons),
    "camera-coqe": ("comparisons/camera-coqe", comparisons.coqe),
    "compsent": ("comparisons/compsent19", comparisons.compsent),
    "pixie": ("comparisons/pixie", comparisons.pixie),
    "phones": ("crawls/phones.csv", ratings.phones),
    "tablets": ("crawls/datafiniti-tablets.csv.gz", ratings.tablets),
    "youtube": ("crawls/youtube-comment-downloader.json", ratings.youtube_comments),
    "youtube-spam": ("spam/youtube-spam", ratings.youtube_spam),
    "amazon-stars": ("ratings/amazon-stars", ratings.amazon_stars),
    "blitzer": ("ratings/blitzer", ratings.blitzer),
    "sentube": ("ratings/sentube", ratings.sentube),
    "prod": ("ratings/elsahar/PROD.csv", _elsahar),
    "restaurants": ("ratings/elsahar/RES1.csv", _elsahar),
    "arabic-apps": (
        "ratings/arabic-app-reviews/train.xlsx",
        partial(ratings.sheet, polarities=SIGNS),
    ),
    "labr": (
        "ratings/labr-sample/reviews.csv",
        partial(ratings.table, text="review", label="label", polarities=WORDS, split=TEST),
    ),
    "sau18": ("ratings/sau18/data1.xlsx", partial(ratings.sheet, polarities=WORDS)),
    "urdu-products": (
        "ratings/urdu-products/products_sentiment_urdu.csv",
        partial(ratings.table, text="sentence", label="sentiment", polarities=WORDS),
    ),
    "daraz": (
        "ratings/daraz-code-mixed/daraz-code-mixed-product-reviews.csv",
        partial(ratings.table, text="Reviews", label="Sentiments", polarities=WORDS),
    ),
    "ruecd": (
        "ratings/ruecd/RUECD.csv",
        partial(ratings.table, text="Reviews", label="Sentiment", polarities=_RUECD),
    ),
}


@cache
def read(root: Path, name: str) -> list[Example]:
    path, reader = CORPORA[name]
    if not (root / path).exists():
        raise FileNotFoundError(f"The corpus {name} is missing: there is no {root / path}.")
    return list(reader(root / path))


def split(root: Path, name: str, part: str) -> list[Example]:
    return [example for example in read(root, name) if example.split == part]
