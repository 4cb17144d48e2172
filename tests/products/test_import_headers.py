"""A layout never seen before works if its headers make sense to a person."""

import json
from datetime import date

import pytest

from products.imports.layouts import shape_of
from products.models import Import, Text
from tests.products.helpers import attempt, json_lines, load, table

FIRST, SECOND = "The screen is bright even at noon", "It broke after only two short weeks"
THIRD = "The sound is rather thin and tinny"


def stored(*fields):
    return list(Text.objects.order_by("pk").values_list(*fields, flat=len(fields) == 1))


def with_columns(**columns):
    given = {"product": ["Pixel 8"] * 3, "text": [FIRST, SECOND, THIRD]} | columns
    given = {header: cells for header, cells in given.items() if cells}
    return table(list(given), *zip(*given.values(), strict=True))


@pytest.mark.parametrize(
    ("field", "headers"),
    {
        "text": ["Customer Remarks", "buyerFeedback", "Review / المراجعة", "رأي العميل", "گاہک کی رائے", "REV_TXT"],
        "stars": ["How would you rate it? (1-5)", "num_stars", "تقييم العميل", "metrics.rating"],
        "date": ["Review Created (UTC)", "publishedDate", "تاريخ النشر"],
        "writer": ["Buyer Name", "UserNickname", "Review Author", "Reviewer Handle", "اسم العميل", "گاہک کا نام"],
        "product": ["Which product did you buy?", "Mobile Model", "fields.product_title"],
        "verified": ["isVerifiedBuyer", "شراء مؤكد"],
        "helpful": ["upVoteCount", "عدد الإعجابات"],
        None: [
            *("Seller Reply", "Seller Rating", "Reply Date", "Order Date", "Review Count", "No. of Ratings"),
            *("Average Rating", "Phone Number", "رقم الجوال", "Not Helpful Votes", "helpful_no", "Product Color"),
            *("product.from", "product.overall_rating", "Reviewer Email"),
        ],
    }.items(),
)  # fmt: skip
def test_a_header_is_read_by_its_words(field, headers):
    assert {h: next(iter(shape_of((h,)).fields), None) for h in headers} == dict.fromkeys(
        headers, field
    )


def test_a_count_under_reviews_is_not_the_text():
    crawl = with_columns(
        text=None, Reviews=["120"] * 3, **{"Buyer Comment": [FIRST, SECOND, THIRD]}
    )
    load(crawl)
    assert stored("body") == [FIRST, SECOND, THIRD]


def test_a_products_mean_is_no_reviews_rating():
    load(with_columns(rating=["4.3"] * 3, reviewer_stars=["5", "1", "2"]))
    load(with_columns(product=["Nord 3"] * 3, product_rating=["4.3"] * 3))
    load(with_columns(product=["Moto G7"] * 3, product_rating=["4", "2", "3"]))
    assert stored("stars") == [5, 1, 2, None, None, None, 4, 2, 3]


def test_a_rating_of_something_else_is_not_the_reviews():
    load(with_columns(**{"Packaging Rating": ["5", "1", "2"]}))
    assert stored("stars") == [None] * 3


def test_a_header_may_give_the_scale():
    load(with_columns(**{"Score out of 10": ["4", "2", "5"]}))
    assert stored("stars") == [2, 1, 2.5]


def test_cells_tell_what_odd_headers_hold_but_an_orders_date_is_not_the_reviews():
    days = ["2026-03-01", "2026-03-02", "2026-03-03"]
    columns = {
        "Anything to add?": [FIRST, SECOND, THIRD],
        "Came in": days,
        "Order placed": days[::-1],
    }
    source = load(with_columns(text=None, **columns))
    assert stored("body", "date")[0] == (FIRST, date(2026, 3, 1))
    assert source.unread_columns == ["Order placed"]


def test_two_columns_that_could_be_the_text_are_asked_about():
    columns = {"What was good?": [FIRST, SECOND, THIRD], "What was bad?": [THIRD, FIRST, SECOND]}
    assert "--map text=COLUMN" in attempt(with_columns(text=None, **columns)).job.error


def test_row_numbers_are_no_listings_and_a_yes_is_no_writer():
    load(with_columns(**{"Item No.": ["1", "2", "3"], "Member": ["Yes", "No", "Yes"]}))
    assert set(stored("listing__title", "writer")) == {("Pixel 8", None)}
    assert len(set(stored("listing"))) == 1


def test_lists_named_for_products_are_theirs_and_other_lists_are_asked_about():
    def lists(*names):
        return json.dumps({name: [{"text": FIRST}] for name in names}, indent=1)

    assert "“sheet or list”" in attempt(lists("positive", "critical")).job.error
    load(lists("Nokia 3.1", "Nokia 3.2"))
    assert stored("listing__title") == ["Nokia 3.1", "Nokia 3.2"]


def test_products_may_be_keyed_by_id_deep_in_an_envelope():
    products = {
        key: {"name": name, "reviews": [{"text": FIRST}]}
        for key, name in (("a", "Pixel 8"), ("b", "Nord 3"))
    }
    load(json.dumps({"code": 200, "data": {"catalog": products}}, indent=1))
    assert stored("listing__title") == ["Pixel 8", "Nord 3"]


def test_an_envelopes_status_is_no_products_code():
    for name in ("Pixel 8", "Nord 3"):
        load(json.dumps({"code": 200, "data": [{"text": FIRST}]}), products=[name])
    assert stored("listing__title") == ["Pixel 8", "Nord 3"]


def test_a_sellers_answer_is_no_opinion():
    thanks = {"text": "We are glad that you love it"}
    review = {"product": "Pixel 8", "rating": 2, "text": SECOND}
    replies = [thanks, {"text": THIRD, "author": "someone"}]
    load(
        json_lines(review | {"replies": replies, "sellerResponses": [thanks | {"author": "shop"}]})
    )
    assert stored("body") == [SECOND, THIRD]


def test_the_page_says_how_the_columns_were_read(staff):
    load(with_columns(Courier=["A", "B", "C"]))
    assert "Not read: <bdi>Courier</bdi>" in staff.get(Import.objects.get().get_absolute_url()).text
