"""What an admin erased is nowhere, and never comes back."""

import pytest
from django.core.files.storage import default_storage

from products.imports import erasure, history
from products.models import Mention, Opinion, Reject, Report, Text, Vote
from products.reports import jobs
from products.reports.choices import Choices
from tests.products.helpers import (
    LONG,
    assert_totals_are_true,
    json_lines,
    load,
    outcomes,
    reviews,
    summary,
    work,
)


def test_an_erased_writer_stays_out_of_later_crawls_and_undos():
    def by(writer, text):
        return {"product": "Pixel 8", "author": writer, "text": text}

    load(
        json_lines(
            by("one", "Its battery is worse than the S24"),
            by("one", LONG),
            by("two", LONG),
            by("three", "Good"),
        )
    )
    again = load(json_lines(by("one", LONG)))
    erasure.erase_writer(Text.objects.first().writer)
    history.undo(again)
    assert outcomes(
        load(json_lines(by("one", "Something new"), by("four", LONG), by("three", "Good")))
    ) == {"rejected": 2, "unchanged": 1}
    kept = Text.objects.get()
    assert (kept.body, summary("Pixel 8").reviews) == ("Good", 1)
    assert not any(model.objects.exclude(text=kept).exists() for model in (Vote, Opinion, Mention))
    assert_totals_are_true()


def test_a_writers_short_text_does_not_return_under_another_listing():
    def under(asin):
        return json_lines({"asin": asin, "product": "Pixel 8", "author": "one", "text": "Awful"})

    load(under("A"))
    erasure.erase_text(Text.objects.get())
    assert outcomes(load(under("B"))) == {"rejected": 1}


@pytest.mark.parametrize(
    "row",
    [
        {"text": f"Zebra &amp; me:<br>{LONG}"},
        {"text": "Zebra", "author": "one"},
        {"text": "Zebra", "review id": "7"},
    ],
)
def test_an_erased_text_leaves_the_rejects_and_stays_out_of_them(row):
    rows = [row | {"product": "Pixel 8"}, {"product": "Pixel 8", "text": "Another"}]
    undated = json_lines(*(row | {"date": "soon"} for row in rows))
    load(undated)
    load(json_lines(rows[0]))
    erasure.erase_text(Text.objects.get())
    load(undated)
    assert [
        cells.get("text") for cells in Reject.objects.order_by("pk").values_list("cells", flat=True)
    ] == [None, "Another"] * 2


def test_an_erased_text_leaves_a_report_made_before_it_was_undone_and_loaded_again(marketer):
    crawl = reviews("Pixel 8", "The battery is great, says the zebra.", "The screen is bad.")
    first = load(crawl)
    report = jobs.start(Choices(["Pixel 8"]), marketer)
    work()
    history.undo(first)
    work()
    load(crawl)
    erasure.erase_text(Text.objects.get(body__contains="zebra"))
    work()
    held = str(
        [
            Report.objects.get().snapshot,
            default_storage.open(jobs.file_name(report, "jsonl")).read(),
        ]
    )
    assert ("zebra" in held, "screen is bad" in held) == (False, True)
