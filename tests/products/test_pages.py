import csv
import html
import io
import json
import re

import plotly.graph_objects as go
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from products import tasks
from products.analysis import choice
from products.jobs import queue
from products.models import Product, Site, Stage, Text, Vote
from products.summaries import evidence
from products.summaries.filters import Filters
from tests.products.helpers import command, json_lines, load, reviews, summary, work

COMPARE = "/compare/nuvora-n5/tavrix-t3/"
NUMBER = re.compile(r'<a href="([^"]+)" data-quotes>([\d,]+)</a>')


def counts(client, url):
    return [
        int(count)
        for count in re.findall(r'data-count="(\d+)"', client.get(html.unescape(url)).text)
    ]


def test_every_number_opens_to_that_many_texts(client, demo):
    for page in (
        COMPARE,
        f"{COMPARE}?language=ar&since=2026-03-01&verified=1",
        f"{COMPARE}?everything=1",
        "/products/bruvo-c7/",
    ):
        numbers = dict(NUMBER.findall(client.get(page).text))
        assert numbers
        for url, number in list(numbers.items())[::3]:
            assert counts(client, url) == [int(number.replace(",", ""))], url


def test_the_verdict_is_in_the_page_itself_and_the_same_either_way_around(client, demo):
    for url in (COMPARE, "/compare/tavrix-t3/nuvora-n5/"):
        assert re.search(r"<p>Nuvora N5 leads on [^<]*battery", client.get(url).text)
    first, second = (
        json.loads(command("compare", *names, "--json"))
        for names in (("Nuvora N5", "T3"), ("tavrix-t3", "nuvora-n5"))
    )
    assert (first["features"], first["head_to_head"]) == (
        second["features"],
        second["head_to_head"],
    )


def test_counting_from_the_votes_agrees_with_the_totals(client, demo):
    stored, counted = (
        client.get(f"/api/v1{COMPARE}{query}").json() for query in ("", "?since=2000-01-01")
    )
    assert stored | {"filters": {}} == counted | {"filters": {}}


def test_charts_are_valid_plotly_figures(client, demo):
    pages = "".join(client.get(url).text for url in (COMPARE, "/categories/phones/?lang=ar"))
    figures = re.findall(r'<script type="application/json">(.*?)</script>', pages)
    assert [len(go.Figure(json.loads(figure)).data) > 0 for figure in figures] == [True] * 4


def test_the_number_of_queries_does_not_grow_with_the_reviews(client):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for url in (
                "/",
                "/products/a1/",
                "/compare/a1/b2/",
                "/compare/a1/b2/?language=en",
                "/categories/uncategorized/",
                "/search/?q=a",
            ):
                assert client.get(url).status_code == 200
        return len(made)

    load(reviews("A1", "Good") + reviews("B2", "Bad"))
    queries()
    few = queries()
    load(
        "".join(
            reviews(name, *["The battery is good but the screen is bad."] * 60)
            for name in ("A1", "B2")
        )
    )
    assert queries() == few


@pytest.mark.parametrize(
    ("query", "url"),
    [
        ("s24 vs iphone 15", "/compare/samsung-galaxy-s24/apple-iphone-15/"),
        ("ايفون ١٥", "/products/apple-iphone-15/"),
        ("galxy s24 ultra", "/products/galaxy-s24-ultra/"),
    ],
)
def test_search_goes_straight_to_what_is_surely_meant(client, query, url):
    load(
        "".join(
            reviews(name, "Good")
            for name in ("Samsung Galaxy S24", "Galaxy S24 Ultra", "Apple iPhone 15")
        )
    )
    assert client.get("/search/", {"q": query}).url == url


def test_search_as_you_type_offers_every_fit(client):
    load(
        "".join(
            reviews(name, "Good")
            for name in ("Samsung Galaxy S24", "Galaxy S24 Ultra", "Apple iPhone 15")
        )
    )
    found = client.get("/search/", {"q": "gala"}, headers={"HX-Request": "true"}).text
    assert sorted(re.findall(r'href="/products/([^/]+)', found)) == [
        "galaxy-s24-ultra",
        "samsung-galaxy-s24",
    ]


def test_what_matters_to_me_is_kept_in_the_address(client, demo):
    assert "Nuvora N5 fits you best" in client.get(f"{COMPARE}?w-battery=3").text
    assert "Tavrix T3 fits you best" in client.get(f"{COMPARE}?w-sound=3&w-camera=2").text


def test_quotes_come_in_the_readers_language_first_and_pages_miss_none(demo):
    votes = evidence.Selection(Product.objects.get(slug="tavrix-t3").pk, value=1).votes(
        Site.get(), Filters()
    )
    quotes = [
        quote for number in range(1, 12) for quote in evidence.page(votes, number, "ar").quotes
    ]
    assert sorted(quote.vote.pk for quote in quotes) == sorted(votes.values_list("pk", flat=True))
    is_arabic = [quote.text.language == "ar" and quote.vote.clarity >= 50 for quote in quotes]
    assert is_arabic == sorted(is_arabic, reverse=True) != sorted(is_arabic)


def test_users_text_stays_text(client, staff):
    name = '=1+1 <img src=x onerror="go()"> </script>'
    load(
        json_lines(
            *(
                {
                    "product": product,
                    "text": "The battery is great <script>go()</script>",
                    "url": "javascript:go()",
                    "source": name,
                }
                for product in (name, "B2") * 11
            )
        ),
        category=name,
    )
    product = Product.objects.exclude(name="B2").get()
    pages = [
        "/",
        product.get_absolute_url(),
        f"/compare/{product.slug}/b2/",
        product.category.get_absolute_url(),
        f"/products/{product.slug}/quotes/?feature=battery",
        f"/texts/{Text.objects.first().pk}/",
        f"/staff/products/{product.slug}/",
        "/reports/",
    ]
    for url in pages:
        page = client.get(url)
        assert page.status_code == 200
        assert not re.search(r"<img|<script>go|javascript:|\\u003Cimg", page.text), url
    table = csv.reader(
        io.StringIO(client.get(f"{pages[2]}?format=csv").getvalue().decode("utf-8-sig"))
    )
    assert f"'{name}" in {row[1] for row in table}


def test_spam_is_left_out_and_on_view(client):
    load(
        json_lines(
            *(
                {"video id": "v", "product": "Pixel 8", "text": text}
                for text in (
                    "The battery is great.",
                    "Great phone! Check out my channel and subscribe please",
                )
            )
        )
    )
    assert (summary("Pixel 8").comments, summary("Pixel 8").left_out) == (1, {"spam": 1})
    assert "subscribe" in client.get("/products/pixel-8/quotes/?kind=left-out&feature=spam").text
    assert (
        client.get("/api/v1/products/pixel-8?everything=1").json()["products"][0]["comments"] == 2
    )


def test_weighing_moves_the_share_toward_credible_reviews_and_widens_its_interval(client):
    praise = [
        {"review id": f"p{n}", "text": "The battery is great.", "helpful": 50} for n in range(10)
    ]
    blame = [
        {"review id": f"b{n}", "text": "The battery is terrible.", "verified": False}
        for n in range(10)
    ]
    load(json_lines(*praise, *blame), products=["Pixel 8"])

    def battery(query):
        return client.get(f"/api/v1/products/pixel-8{query}").json()["features"][1]["by_product"][
            "pixel-8"
        ]

    weighted = battery("?weighted=1")
    assert (battery("")["share"], weighted["positive"], weighted["share"]) == (
        0.5,
        10,
        pytest.approx(2 / 2.6, abs=1e-4),
    )
    assert (weighted["low"], weighted["high"]) == pytest.approx((0.519, 0.912), abs=0.005)
    load(
        json_lines(*({"parent id": f"p{n}", "text": "I disagree"} for n in range(10))),
        products=["Pixel 8"],
    )
    assert battery("?weighted=1")["share"] < weighted["share"]


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/products/none/", 404),
        ("/compare/a1/", 400),
        ("/compare/a1/a1/", 302),
        ("/compare/a/b/c/d/e/", 400),
        ("/products/a1/?since=soon", 400),
        ("/products/a1/quotes/?value=x", 400),
        ("/products/a1/quotes/?page=999999", 200),
        ("/products/%00/", 404),
        ("/search/?q=%00", 200),
        ("/compare/", 400),
        ("/texts/99999999999999999999/", 404),
        ("/sitemap.xml", 200),
    ],
)
def test_odd_addresses_get_a_plain_answer(client, url, status):
    load(reviews("A1", "Good"))
    assert client.get(url).status_code == status


def test_one_click_removes_the_samples(staff, demo):
    load(reviews("Pixel 8", "Good"))
    assert "Samples: invented" in staff.get(COMPARE).text
    staff.post("/staff/samples/remove/")
    work()
    assert (list(Product.objects.values_list("name", flat=True)), Text.objects.count()) == (
        ["Pixel 8"],
        1,
    )


def test_a_correction_outlives_a_new_analysis_and_exports(staff):
    load(
        reviews("Pixel 8", "The battery is great. The camera is better than the Galaxy S24.")
        + reviews("Galaxy S24", "Good")
    )
    for vote, feature in (
        (Vote.objects.get(kind=1, feature="battery"), "heat"),
        (Vote.objects.get(kind=2), "camera"),
    ):
        staff.post(f"/staff/votes/{vote.pk}/correct/", {"feature": feature, "value": "-1"})
    Text.objects.update(stage=Stage.TO_ANALYZE)
    tasks.finish(queue.refresh("Again"))
    tasks.finish(choice.choose({"en": "hedges"}))
    assert (
        summary("Pixel 8").tallies["heat"].negative,
        "battery" in summary("Pixel 8").tallies,
    ) == (1, False)
    assert (
        json.loads(command("compare", "Pixel 8", "S24", "--json"))["head_to_head"][0]["winner"]
        == "galaxy-s24"
    )
    exported = list(map(json.loads, staff.get("/staff/corrections.jsonl").getvalue().splitlines()))
    assert [(line["feature"], line["is_right"]) for line in exported] == [
        ("battery", False),
        ("heat", True),
        ("camera", False),
        ("camera", True),
    ]


def test_try_it_shows_every_methods_reasons_within_limits(client, monkeypatch):
    monkeypatch.setattr("products.views.throttle.time.time", lambda: 0)
    page = client.post("/try/", {"text": "The body is very fragile."}).text
    assert ("1 - (1 - 0.625)^2" in page, page.count("does not read this language")) == (True, 3)
    assert "membership" in client.post("/try/", {"text": "جهاز ممتاز"}).text
    assert "at most 2000" in client.post("/try/", {"text": "x" * 2001}).text
    assert [client.post("/try/", {"text": "Good"}).status_code for _ in range(19)][-2:] == [
        200,
        429,
    ]


def test_the_methods_page_scores_methods_against_stars(staff, demo):
    for category in ("Books", "Pans"):
        load(
            json_lines(
                *(
                    {"product": category, "text": text, "rating": stars}
                    for text, stars in [("Really good", 5), ("Really bad", 1)] * 25
                )
            ),
            category=category,
        )
    staff.post("/staff/methods/", {"score": ""})
    work()
    page = staff.get("/staff/methods/").text
    assert re.search(r"neural: English, Books</h3>\s*<p class=\"small\">100% of 50 agree", page)
    assert all(
        part in page
        for part in (
            "urdu-lexicon: Urdu, Phones",
            "arabic-fuzzy: Arabic",
            "Trained on",
            "Adjectives that",
        )
    )


def test_an_added_urdu_adjective_changes_the_results(staff):
    load(reviews("Pixel 8", "یہ فون بہت ٹھسکیل ہے"))
    staff.post(
        "/staff/methods/",
        {"en": "neural", "ar": "neural", "ur": "urdu-lexicon", "ur-Latn": "neural"},
    )
    staff.post("/staff/methods/", {"word": "ٹھسکیل", "sign": "-1"})
    work()
    assert summary("Pixel 8").overall.negative == 1
