"""Ids that only look unique lose no review, and join no products."""

import io
import zipfile

import pytest

from products.catalog import editing, shop_ids
from products.imports import history
from products.models import Listing, Product, Text
from tests.products.helpers import (
    attempt,
    json_lines,
    load,
    outcomes,
    reviews,
    summary,
    table,
    work,
)

TEXTS = [
    "Good one",
    "Nice screen",
    "Works well",
    "Slow",
    "Too heavy",
    "Broke",
    "Loud",
    "Hot",
    "Fine",
]


def numbered(*rows, prefix=""):
    return table(
        ["id", "product", "text"], *([f"{prefix}{n}", *row] for n, row in enumerate(rows, 1))
    )


def about(product, texts):
    return [(product, text) for text in texts]


@pytest.mark.parametrize("prefix", ["", "review_00"])
@pytest.mark.parametrize(
    "later",
    [TEXTS[6:], TEXTS[:3] + TEXTS[6:], TEXTS[6:7] + TEXTS[:2]],
    ids=["all others", "half others", "moved down"],
)
def test_row_numbers_are_asked_about(later, prefix):
    load(numbered(*about("Pixel 8", TEXTS[:6]), prefix=prefix))
    assert "row numbers" in attempt(numbered(*about("Pixel 8", later), prefix=prefix)).job.error


def test_rows_that_changed_places_between_products_are_asked_about():
    rows = [("Pixel 8", "Good"), ("Nord 3", "Bad")]
    load(numbered(*rows))
    assert "row numbers" in attempt(numbered(*rows[::-1])).job.error


def test_two_files_in_a_zip_that_both_count_from_one_lose_nothing():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.csv", numbered(*about("Pixel 8", TEXTS[:3])))
        archive.writestr("b.csv", numbered(*about("Pixel 8", TEXTS[3:6])))
    assert "row numbers" in attempt(packed.getvalue()).job.error
    assert outcomes(load(packed.getvalue(), columns={"id": ""})) == {"new": 6}


def test_a_shops_own_counted_ids_take_edits_and_new_reviews():
    load(numbered(*about("Pixel 8", TEXTS[:4])))
    later = numbered(*about("Pixel 8", [*TEXTS[:3], "Quick after the update", *TEXTS[4:]]))
    assert outcomes(load(later)) == {"new": 5, "updated": 1, "unchanged": 3}


def test_a_counted_id_is_unique_only_within_its_product():
    for product in ("Pixel 8", "Nord 3"):
        assert outcomes(load(numbered((product, "Good"), prefix="review_00"))) == {"new": 1}


def test_two_brands_products_of_one_name_share_no_ids():
    rows = [
        {"review id": 1, "brand": brand, "product": "Wireless Earbuds", "text": "Good"}
        for brand in ("Anker", "Belkin")
    ]
    assert outcomes(load(json_lines(*rows))) == {"new": 2}


def shop(title):
    return json_lines({"product id": 101, "product": title, "text": "Good"})


@pytest.mark.parametrize("together", [False, True])
def test_two_shops_may_give_one_id_to_different_products(together):
    crawls = [shop("Pixel 8"), shop("Dyson V15 Detect")]
    first, *_ = map(load, ["".join(crawls)] if together else crawls)
    assert [summary(name).reviews for name in ("Pixel 8", "Dyson V15 Detect")] == [1, 1]
    assert outcomes(load(shop("Dyson V15 Detect Cordless") + shop("Google Pixel 8 128GB"))) == {
        "unchanged": 2
    }
    history.undo(first)
    work()
    assert Text.objects.count() == 2


@pytest.mark.parametrize(
    ("first", "second", "are_unlike"),
    [
        ("Galaxy S24", "Galaxy A15", True),
        ("Galaxy S24", "Galaxy S24 Ultra", True),
        ("Samsung Kettle", "Samsung Fridge", True),
        ("JBL Flip 6", "JBL Flip 6 Speaker, 12 Hours of Play", False),
        ("Galaxy S24 Plus", "Samsung Galaxy S24+ 256GB", False),
        ("Dove Shampoo 400ml", "Dove Shampoo 13.5 fl oz", False),
        ("MacBook Air 13-inch", "MacBook Air M2", False),
        ("Hairdryer", "Hair Dryer", False),
        ("Wireless Headphones", "سماعات لاسلكية", False),
    ],
)
def test_only_surely_different_titles_part_an_id(first, second, are_unlike):
    assert shop_ids.are_unlike(first, second) == are_unlike


def test_a_product_file_cannot_give_a_taken_id_to_another_product():
    load(shop("Pixel 8"))
    source = load(table(["product id", "title"], [101, "Dyson V15"], [102, "Dyson V12"]))
    assert source.rejects.get().reason == "The id 101 is already another product's."
    load(shop("Dyson V15"))
    assert outcomes(load(table(["product id", "title", "price"], [101, "Dyson V15", 9]))) == {
        "updated": 1
    }
    assert Listing.objects.get(price="9").title == "Dyson V15"


def test_a_listing_that_has_the_rows_reviews_is_theirs_under_any_title():
    def crawl(title):
        return json_lines({"product id": 101, "product": title, "text": "It works well for me"})

    load(crawl("Pixel 8"))
    assert outcomes(load(crawl("Page not found"))) == {"unchanged": 1}


def test_a_second_shops_row_without_a_title_stays_with_its_others():
    load(shop("Pixel 8"))
    load(shop("Philips Kettle") + shop(""))
    assert summary("Philips Kettle").reviews == 2


def test_a_brands_spelling_makes_no_new_review():
    def crawl(title, brand):
        return json_lines({"review id": 1, "product": title, "brand": brand, "text": "Good"})

    for title in ("WH-1000XM5 Headphones", "Wireless Earbuds"):
        for brand in ("Sony", "Sony Electronics", "Visit the Sony Store"):
            load(crawl(title, brand))
    load(crawl("WH-1000XM5 Headphones", ""))
    assert Text.objects.count() == 2


def test_the_same_writers_may_rewrite_all_their_reviews():
    def crawl(texts):
        rows = ([n, "Pixel 8", f"writer{n}", text] for n, text in enumerate(texts, 1))
        return table(["id", "product", "author", "text"], *rows)

    load(crawl(TEXTS[:3]))
    assert outcomes(load(crawl(TEXTS[3:6]))) == {"updated": 3}


def test_a_slug_names_its_own_product_whatever_that_is_called():
    long = "Acme " + "Very Long Name " * 6
    load(reviews(long + "One", "Good") + reviews(long + "Two", "Good"))
    load(json_lines(*({"asin": asin, "product": "Pixel 8", "text": "Good"} for asin in "AB")))
    editing.split(Listing.objects.get(key="id:B"), "Pixel 8 (Renewed)")
    slugs = list(Product.objects.values_list("slug", flat=True))
    for slug in slugs:
        load(table(["text"], ["Bad"]), products=[slug])
    assert [summary(slug).reviews for slug in slugs] == [2] * 4


def test_joined_files_that_each_count_from_one_lose_nothing():
    joined = numbered(*about("Pixel 8", TEXTS[:6])) + numbered(*about("Pixel 8", TEXTS[6:]))
    assert "row numbers" in attempt(joined).job.error
