import pytest

from opinions.findings import Comparison, Mention, Opinion
from opinions.names.linking import Linker
from opinions.names.matcher import Matcher

NAMES = [
    "Pixel 8",
    "Galaxy S24",
    "Galaxy S24 Ultra",
    "Galaxy S24+",
    "Apple iPhone 15",
    "iPhone 15 Pro Max",
    "OnePlus 7T",
    "Vivo Y20",
    "Oppo A54",
]
MATCHER = Matcher((name, name) for name in NAMES)


@pytest.mark.parametrize(
    ("words", "product"),
    [
        ("s24", "Galaxy S24"),
        ("Samsung S24", "Galaxy S24"),
        ("S24+", "Galaxy S24+"),
        ("s24 plus", "Galaxy S24+"),
        ("اس ٢٤ الترا", "Galaxy S24 Ultra"),
        ("جالكسي اس24", "Galaxy S24"),
        ("گلیکسی S24", "Galaxy S24"),
        ("بالبيكسل", "Pixel 8"),
        ("ايفون ١٥", "Apple iPhone 15"),
        ("آئی فون 15", "Apple iPhone 15"),
        ("iphone15", "Apple iPhone 15"),
        ("one plus", "OnePlus 7T"),
        ("ون بلس", "OnePlus 7T"),
        ("ویوو", "Vivo Y20"),
        ("pixle", "Pixel 8"),
        ("Galaxy", None),
        ("S24 FE", None),
        ("Pixel 7", None),
        ("Pixel 8a", None),
        ("Nokia 8", None),
        ("Galaxy A54", None),
        ("Pixel Watch", None),
        ("Pixel Slate", None),
        ("my old phone", None),
        ("فون", None),
        ("the 15", None),
    ],
)
def test_resolving(words, product):
    assert MATCHER.resolve(words) == product


def test_a_model_is_never_its_sibling_even_when_only_the_sibling_is_known():
    assert Matcher([(1, "Galaxy S24 Ultra"), (2, "Pixel 8")]).resolve("S24") is None


def test_ten_thousand_products_stay_apart():
    matcher = Matcher(
        (number, f"Brand{chr(97 + number % 26)}x Model {number}") for number in range(10_000)
    )
    assert matcher.resolve("brandcx 9986") == 9986


def opinion(about):
    return Opinion("battery", "positive", 1, None, (0, 1), about)


def test_a_brand_means_the_reviewed_product_unless_it_is_called_old():
    linker = Linker(MATCHER, ["Galaxy S24"])
    assert linker.owner(opinion(Mention("Samsung", (0, 1)))) == "Galaxy S24"
    assert linker.owner(opinion(Mention("my old Samsung", (0, 1), is_rival=True))) is None


def test_an_old_phone_of_some_brand_is_not_the_one_in_the_catalog():
    assert (
        Linker(MATCHER, ["Galaxy S24"]).product(Mention("my old Pixel", (0, 1), is_rival=True))
        is None
    )


def test_it_means_nothing_under_a_video_on_two_products():
    assert Linker(MATCHER, ["Galaxy S24", "Pixel 8"]).owner(opinion(None)) is None


def test_an_unnamed_side_is_the_reviewed_product_but_not_in_a_superlative():
    linker, pixel = Linker(MATCHER, ["Galaxy S24"]), Mention("Pixel 8", (0, 1))
    assert linker.sides(Comparison("gradable", None, pixel, "subject", None, (0, 1))) == (
        "Galaxy S24",
        "Pixel 8",
    )
    assert linker.sides(Comparison("superlative", pixel, None, "subject", None, (0, 1))) == (
        "Pixel 8",
        None,
    )


@pytest.mark.parametrize(
    ("words", "name", "is_it"),
    [
        ("Xperia 1 III", "Xperia 1 II", False),
        ("Xiaomi 13", "Redmi 13", False),
        ("A14 4G", "Galaxy A14 5G", False),
        ("A14", "Galaxy A14 5G", True),
        ("the Note 9", "Galaxy Note 9", True),
        ("iPhone X", "iPhone X (2017)", True),
    ],
)
def test_near_names(words, name, is_it):
    assert (Matcher([(1, name)]).resolve(words) == 1) == is_it


def test_an_old_product_of_the_same_line_is_neither_the_reviewed_one_nor_the_videos():
    matcher, old = (
        Matcher([(1, "Kindle Paperwhite"), (2, "Kobo Clara")]),
        Mention("my old Kindle", (0, 1), is_rival=True),
    )
    assert Linker(matcher, [1]).product(old) is Linker(matcher, [1, 2]).product(old) is None
