"""A rejected row can be fixed and loaded again, and holds no writer's name."""

import pytest

from products.catalog import names
from products.imports import rejects
from products.models import Job, Reject, Text
from products.summaries.exports import csv_lines
from tests.products.helpers import attempt, json_lines, load, outcomes, table


def download(source):
    return "".join(csv_lines(rejects.table(source)))


@pytest.mark.parametrize("text", ["- great", "=1+1", "'- great", "'quoted'"])
def test_what_keeps_a_cell_from_being_a_formula_is_not_loaded_with_it(text):
    def crawl(stars):
        return table(
            ["review id", "product", "rating", "text"], ["-Ab3dE6gH9jK", "Pixel 8", stars, text]
        )

    load(download(load(crawl("lots"))).replace(",lots,", ",5,"))
    assert (Text.objects.get().body, outcomes(load(crawl(5)))) == (text, {"unchanged": 1})


def test_a_product_files_row_can_be_fixed():
    source = load(table(["asin", "title", "price"], ["B1", "Pixel 8", 5], ["B2", "", 7]))
    assert outcomes(load(download(source).replace("B2,,", "B2,Nord 3,"))) == {"new": 1}
    assert names.find("Nord 3").listings.get().price == "7"


def test_a_reply_keeps_its_parent_and_its_estimated_date():
    rows = [
        {"cid": "first-comment", "text": "Good", "time": "a year ago", "votes": "1"},
        {"cid": "first-comment.reply", "text": "Yes", "time": "a year ago", "votes": "lots"},
    ]
    load(download(load(json_lines(*rows), products=["Pixel 8"])).replace(",lots,", ",2,"))
    first, reply = Text.objects.order_by("pk")
    assert (reply.parent, reply.date, reply.date_is_estimate) == (first.identity, first.date, True)


def test_a_text_with_an_unquoted_comma_is_kept_whole():
    source = load(
        "product,author,rating,shop,text,date\nPixel 8,Zebulon,4,Acme,Good, but slow,2026-01-01\n"
    )
    assert outcomes(source) == {"rejected": 1}
    load(download(source))
    assert Text.objects.values_list("body", "stars", "date__year").get() == (
        "Good, but slow",
        4,
        2026,
    )


@pytest.mark.parametrize(
    "crawl",
    [
        "product,author,text\nPixel 8,Pike, Zebulon,Good\n",
        "product,text,author\nPixel 8,Good,Zebulon, Pike\n",
        "product,author,rating,text\nPixel 8, 128GB,Zebulon,5,Good\n",
        "product,author,rating,text\nPixel 8, Black, 128GB,Zebulon,5,Good\n",
        "product,text,rating,author\nPixel 8,Fine,5,Pike\nPixel 8,Good,Zebulon\n",
        "Pixel 8,Zebulon,5,It works well\nPixel 8,Pike,4,It is too slow\n",
    ],
)
def test_a_name_that_slipped_out_of_its_column_is_not_stored(crawl, caplog):
    source = attempt(crawl)
    assert source.rejected or "no header" in source.job.error
    assert "Zebulon" not in repr(
        [*Reject.objects.values(), *Job.objects.values(), *Text.objects.values(), caplog.text]
    )
