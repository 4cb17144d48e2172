"""Each text counts once, in any order of imports and undos."""

from products import tasks
from products.catalog import editing
from products.imports import history, rejects
from products.models import Product, Supply, Text
from products.summaries.exports import csv_lines
from tests.products.helpers import (
    LONG,
    attempt,
    json_lines,
    load,
    outcomes,
    reviews,
    summary,
    table,
    totals,
    work,
)


def test_a_short_text_from_forty_people_counts_forty_times_and_only_once():
    crawl = reviews("Pixel 8", *["Good phone"] * 40)
    assert outcomes(load(crawl)) == {"new": 40}
    assert outcomes(load(crawl)) == {"unchanged": 40}
    assert summary("Pixel 8").overall.positive == 40


def test_amazon_customer_is_not_one_person():
    rows = [
        {"product": "Pixel 8", "text": "Good", "author": name}
        for name in ("Amazon Customer", "Amazon Customer", "someone", "Someone")
    ]
    assert outcomes(load(json_lines(*rows))) == {"new": 3, "duplicate": 1}


def test_writers_are_stored_only_as_hashes():
    source = load(
        json_lines(
            {"product": "Pixel 8", "text": "Good", "author": "zebulon"},
            {"product": "Pixel 8", "author": "zebulon"},
        )
    )
    assert "zebulon" not in repr(
        [*Text.objects.values(), *source.rejects.values(), *Supply.objects.values()]
    )


def test_a_long_text_counts_once_for_a_product_wherever_it_was_copied():
    rows = [
        {"asin": asin, "product": title, "text": LONG}
        for asin, title in (
            ("A", "Pixel 8 128GB"),
            ("B", "Google Pixel 8, Black"),
            ("C", "Galaxy S24"),
        )
    ]
    assert outcomes(load(json_lines(*rows))) == {"new": 2, "duplicate": 1}
    assert (
        summary("Pixel 8").reviews,
        summary("Pixel 8").left_out,
        summary("Galaxy S24").reviews,
    ) == (1, {"copy": 1}, 1)


def test_a_product_named_another_way_next_week_adds_nothing():
    load(reviews("Apple iPhone X, 64GB, Gray (Renewed)", "Good"))
    assert outcomes(load(reviews("iphone x", "Good"))) == {"unchanged": 1}


def test_an_edited_review_replaces_its_opinions_and_an_undo_brings_them_back():
    load(
        json_lines(
            {"review_id": "r", "product": "Pixel 8", "text": "The battery is great.", "rating": 5}
        )
    )
    edit = load(
        json_lines(
            {
                "review_id": "r",
                "product": "Pixel 8",
                "text": "The battery is terrible.",
                "rating": 1,
            }
        )
    )
    assert (outcomes(edit), summary("Pixel 8").tallies["battery"].share) == ({"updated": 1}, 0)
    history.undo(edit)
    work()
    assert (Text.objects.get().stars, summary("Pixel 8").tallies["battery"].share) == (5, 1)


def test_row_numbers_under_id_never_overwrite_last_weeks_reviews():
    def week(*texts):
        return table(
            ["id", "product", "text"],
            *([number, "Pixel 8", text] for number, text in enumerate(texts, 1)),
        )

    load(week("Good one", "Nice screen", "Works well"))
    assert "row numbers" in attempt(week("Slow", "Too heavy", "Broke")).job.error
    assert outcomes(load(week("Slow", "Too heavy", "Broke"), columns={"id": ""})) == {"new": 3}


def test_a_dry_run_counts_as_the_import_will_and_stores_nothing():
    load(reviews("Pixel 8", "Good"))
    crawl, before = (
        reviews("Pixel 8", "Good", "Bad", "")
        + json_lines(*({"product": "Nord 3", "text": LONG, "rating": n} for n in (4, 5))),
        totals(),
    )
    tried = load(crawl, dry_run=True)
    assert (Text.objects.count(), Product.objects.count(), totals()) == (1, 1, before)
    assert (
        tried.counts
        == load(crawl).counts
        == {"read": 5, "new": 2, "updated": 0, "unchanged": 1, "duplicate": 1, "rejected": 1}
    )


def test_a_fixed_rejects_file_loads_as_the_same_text():
    def crawl(stars):
        return table(["author", "rating", "text"], ["someone", stars, "Good"])

    fixed = "".join(csv_lines(rejects.table(load(crawl("lots"), products=["Pixel 8"])))).replace(
        ",lots,", ",5,"
    )
    assert outcomes(load(fixed)) == {"new": 1}
    assert outcomes(load(crawl("5"), products=["Pixel 8"])) == {"unchanged": 1}


def test_a_rival_imported_later_still_gets_its_comparisons():
    load(reviews("Pixel 8", "The camera is better than the Galaxy S24."))
    later = load(reviews("Galaxy S24", "Good"))
    assert totals()["pixel-8", 2, "camera", 1, "galaxy-s24"] == 1
    history.undo(later)
    work()
    assert not [key for key in totals() if key[1] == 2]


def test_a_new_name_adds_nothing():
    crawl = table(["text"], ["Good"])
    load(crawl, products=["Pixel 8"])
    editing.rename(Product.objects.get(), "Pixel Eight")
    assert [outcomes(load(crawl, products=[name])) for name in ("Pixel 8", "Pixel Eight")] == [
        {"unchanged": 1}
    ] * 2


def test_an_edit_takes_the_old_title_with_it():
    for title, text in (("Terrible battery", "Bad"), ("Five Stars", "Good now")):
        load(json_lines({"review id": "r", "product": "Pixel 8", "title": title, "text": text}))
    assert Text.objects.get().whole == "Good now"


def test_a_rejected_short_text_keeps_its_place_among_its_equals():
    source = load(
        table(
            ["product", "date", "text"],
            ["Pixel 8", "2026-01-01", "Good"],
            ["Pixel 8", "soon", "Good"],
        )
    )
    assert outcomes(
        load("".join(csv_lines(rejects.table(source))).replace(",soon,", ",2026-02-02,"))
    ) == {"new": 1}


def test_shoppers_see_all_of_an_undo_or_none_of_it():
    load(reviews("Pixel 8", "Bad"))
    history.undo(load(reviews("Pixel 8", "Good", "Fine")))
    tasks.run_one()
    assert (Text.objects.count(), summary("Pixel 8").reviews) == (1, 3)
    work()
    assert summary("Pixel 8").reviews == 1


def test_one_writers_short_text_under_two_listings_of_a_product_counts_once():
    rows = [
        {"asin": asin, "product": "Pixel 8", "author": "someone", "text": "Good"} for asin in "AB"
    ]
    assert (outcomes(load(json_lines(*rows))), summary("Pixel 8").reviews) == (
        {"new": 1, "duplicate": 1},
        1,
    )


def test_punctuation_case_and_vowel_marks_make_no_new_text():
    load(reviews("Pixel 8", "It isn't sooo bad", "جهاز ممتاز"))
    assert "new" not in outcomes(load(reviews("Pixel 8", "IT ISN’T SOOO BAD!", "جِهـاز مُمتاز")))
