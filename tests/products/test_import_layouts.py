import json
from datetime import date

from products.imports import history
from products.models import Listing, Product, Text
from tests.products.helpers import json_lines, load, outcomes, summary, table, work


def only(*fields):
    return Text.objects.values_list(*fields).get()


def test_amazon_2018_and_its_product_file():
    row = {
        "asin": "0001",
        "reviewerID": "A1",
        "summary": "Five Stars",
        "reviewText": "Good",
        "overall": 5.0,
        "unixReviewTime": 1472688000,
        "vote": "1,234",
    }
    assert outcomes(load(json_lines(row, row))) == {"new": 1, "duplicate": 1}
    assert only("title", "helpful", "date", "listing__product__name") == (
        None,
        1234,
        date(2016, 9, 1),
        "0001",
    )
    assert outcomes(
        load(
            json_lines(
                {
                    "asin": "0001",
                    "title": "Pixel 8 128GB",
                    "brand": "Google",
                    "description": ["A phone"],
                    "also_buy": [],
                }
            )
        )
    ) == {"updated": 1}
    assert (summary("Pixel 8").reviews, summary("0001").name) == (1, "Pixel 8")


def test_amazons_product_file_of_2014_has_pythons_quotes():
    load(table(["asin", "text"], ["0001", "Good"], ["0002", "Bad"]))
    rows = [
        {"asin": "0001", "title": "Baker's Scale", "categories": [["Home"]], "description": "Flat"},
        {"asin": "0002", "title": "Kettle", "salesRank": {"Home": 12}, "price": 9.5},
    ]
    assert outcomes(load("\n".join(map(repr, rows)))) == {"updated": 2}
    assert (summary("0001").name, summary("0002").name) == ("Baker's Scale", "Kettle")


def test_a_product_file_may_come_first():
    load(table(["id", "title", "brand", "category"], ["007", "Cyclone 7", "Bruvo", "Vacuums"]))
    load(table(["product id", "text"], ["007", "Good"]))
    assert only("listing__product__name", "listing__product__category__name") == (
        "Bruvo Cyclone 7",
        "Vacuums",
    )


def test_amazon_2014_helpful_pairs():
    load(
        json_lines(
            {
                "asin": "B1",
                "reviewerID": "A1",
                "summary": "Nice one",
                "overall": 4,
                "helpful": [2, 3],
            }
        )
    )
    assert only("body", "helpful") == ("Nice one", 2)


def test_amazon_2023_groups_on_the_parent():
    rows = [
        {
            "parent_asin": "P",
            "asin": asin,
            "user_id": asin,
            "title": "Hi",
            "text": "a<br />b",
            "rating": 4.0,
            "timestamp": 1588687728923,
            "verified_purchase": True,
        }
        for asin in "XY"
    ]
    load(json_lines(*rows))
    assert set(Text.objects.values_list("listing__key", "body", "date", "verified")) == {
        ("id:P", "a\nb", date(2020, 5, 5), True)
    }


def test_a_stray_quote_in_amazons_tsv_swallows_nothing():
    header = "review_id\tproduct_parent\tproduct_title\tstar_rating\tverified_purchase\treview_headline\treview_body\n"
    load(header + 'R1\t9\tPixel 8\t5\tY\t"Wow\tgood\nR2\t9\tPixel 8\t1\tN\tMeh\tbad 5" screen\n')
    assert list(Text.objects.order_by("pk").values_list("body", "verified")) == [
        ("good", True),
        ('bad 5" screen', False),
    ]


def test_amazons_tsv_keeps_its_quotes_and_may_be_saved_again_by_a_spreadsheet():
    header = ["product_parent", "review_headline", "review_body", "star_rating"]
    bodies = ['"Good"', 'A "good" one', "Two\nlines"]
    load("\t".join(header) + '\n9\t\t"Good"\t5\n')
    load(table(header, *(["9", "", body, "5"] for body in bodies), delimiter="\t"))
    assert list(Text.objects.order_by("pk").values_list("body", flat=True)) == bodies


def test_datafinitis_names_never_join_listings_and_its_id_is_no_reviews():
    rows = [
        ["p", "Echo (White),,,\nEcho", asin, "5", text]
        for asin, text in (("B1", "one"), ("B1", "two"), ("B2", "three"))
    ]
    assert outcomes(
        load(table(["id", "name", "asins", "reviews.rating", "reviews.text"], *rows))
    ) == {"new": 3}
    assert sorted(Product.objects.values_list("name", flat=True)) == ["Echo (B1)", "Echo (B2)"]
    named = load(table(["asin", "title"], ["B1", "Kindle Oasis"], ["B2", "Kindle Oasis"]))
    assert summary("Kindle Oasis").reviews == 3
    history.undo(named)
    work()
    assert (summary("B1").name, summary("B1").reviews) == ("Echo (B1)", 2)


def test_a_scraping_service():
    row = {
        "reviewId": "R3ABCDEFGHIJ",
        "productAsin": "B1",
        "product": {"title": "Pixel 8", "rating": 4.4},
        "reviewTitle": "2.0 out of 5 stars Too slow",
        "reviewDescription": "It lags",
        "reviewReaction": "One person found this helpful",
        "author": {"name": "someone", "id": "7"},
    }
    assert outcomes(load(json.dumps([row, row]))) == {"new": 1, "duplicate": 1}
    assert only("title", "stars", "helpful", "listing__product__name") == (
        "Too slow",
        2,
        1,
        "Pixel 8",
    )


def test_a_timestamp_that_is_the_crawls_is_no_date():
    load(
        table(
            ["product", "text", "timestamp"],
            *(["Pixel 8", f"Good {n}", f"2026-05-05T10:{n:02}"] for n in range(30)),
        )
    )
    assert not Text.objects.exclude(date=None)


def test_the_makers_reply_on_google_play_is_no_opinion():
    load(
        table(
            ["reviewId", "content", "score", "thumbsUpCount", "at", "replyContent"],
            ["x", "Bad", "1", "3", "2025-07-26 00:13:19", "We love it"],
        ),
        products=["Tunes"],
    )
    assert only("body", "source", "listing__product__name") == ("Bad", "Google Play", "Tunes")


def test_youtube_comment_downloader_keeps_threads_and_updates_votes():
    def crawl(votes, when):
        return [
            {"cid": cid, "text": "Nice", "time": "1 year ago", "votes": votes, "time_parsed": when}
            for cid in ("UgxAAAAAAAAA", "UgxAAAAAAAAA.9z")
        ]

    load(json_lines(*crawl("3", 1.6e9)), products=["Pixel 8", "Galaxy S24"])
    assert outcomes(
        load(
            json.dumps({"comments": crawl("1.2K", 1.61e9)}, indent=1),
            products=["Pixel 8", "Galaxy S24"],
        )
    ) == {"updated": 2}
    top, reply = Text.objects.order_by("pk")
    assert (reply.parent, reply.helpful, reply.date_is_estimate, reply.is_comment) == (
        top.identity,
        1200,
        True,
        True,
    )
    assert top.thread.listings.count() == 2


def test_yt_dlp():
    comments = [
        {"id": "a", "parent": "root", "text": "Nice", "like_count": 2, "timestamp": 1600000000},
        {"id": "b", "parent": "a", "text": "Yes"},
    ]
    load(
        json.dumps(
            {
                "id": "vid",
                "title": "A video",
                "description": "Subscribe",
                "formats": [{"url": "x"}],
                "comments": comments,
            }
        ),
        products=["Pixel 8"],
    )
    top, reply = Text.objects.order_by("pk")
    assert (top.parent, reply.parent, top.thread.video_id, Listing.objects.get().title) == (
        None,
        top.identity,
        "vid",
        "Pixel 8",
    )


def test_a_page_of_the_youtube_api():
    def comment(own, **more):
        return {
            "id": own,
            "snippet": {
                "videoId": "v",
                "textDisplay": '<a href="x">Good</a> &amp; cheap',
                "likeCount": 1,
                "publishedAt": "2019-11-26T15:51:44Z",
                **more,
            },
        }

    thread = {
        "id": "t",
        "snippet": {"videoId": "v", "topLevelComment": comment("t")},
        "replies": {"comments": [comment("t.r", parentId="t")]},
    }
    load(
        json.dumps({"kind": "youtube#commentThreadListResponse", "items": [thread]}, indent=1),
        products=["Pixel 8"],
    )
    top, reply = Text.objects.order_by("pk")
    assert (top.body, reply.parent, top.date_is_estimate) == ("Good & cheap", top.identity, False)


def test_json_ld():
    def review(body):
        return {
            "@type": "Review",
            "reviewBody": body,
            "name": "Hm",
            "datePublished": "2026-01-02",
            "reviewRating": {"ratingValue": "8", "bestRating": "10"},
        }

    product = {
        "@type": "Product",
        "name": "Pixel 8",
        "description": "A phone",
        "aggregateRating": {"ratingValue": 2},
    }
    load(
        json.dumps(
            {"@graph": [{"@type": "WebPage", "name": "Shop"}, product | {"review": [review("a")]}]},
            indent=1,
        )
    )
    load(json.dumps(product | {"review": review("b")}, indent=1))
    load(json.dumps(review("c") | {"itemReviewed": product}))
    assert list(
        Text.objects.order_by("pk").values_list("body", "title", "stars", "listing__product__name")
    ) == [(body, "Hm", 4, "Pixel 8") for body in "abc"]


def test_an_envelopes_id_joins_no_products():
    rows = [{"product": name, "text": "Good"} for name in ("Pixel 8", "Galaxy S24")]
    load(json.dumps({"id": "run-7", "reviews": rows}, indent=1))
    load(json.dumps({"id": "run-8", "reviews": rows}))
    assert sorted(Text.objects.values_list("listing__product__name", flat=True)) == [
        "Galaxy S24",
        "Pixel 8",
    ]


def test_a_nested_reply_is_no_review():
    load(
        json_lines({"product": "Pixel 8", "text": "Broke", "replies": [{"text": "Sorry to hear"}]})
    )
    assert list(Text.objects.order_by("pk").values_list("is_comment", flat=True)) == [False, True]


def test_phone_numbers_are_no_products():
    load(
        table(["name", "phone", "review"], ["someone", "+92 300 0000000", "Good"]),
        products=["Pixel 8"],
    )
    assert only("listing__product__name") == ("Pixel 8",)
