"""After any undos and cancels, the site is as if only the other imports had run."""

from contextlib import contextmanager

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from products import tasks
from products.catalog import editing, names
from products.imports import blocks, history, loader
from products.jobs import queue
from products.models import Import, Listing, Product, Text
from tests.products.helpers import (
    LONG,
    assert_totals_are_true,
    begin,
    json_lines,
    load,
    outcomes,
    reviews,
    summary,
    table,
    totals,
    work,
)

TEXTS = [
    "Good phone",
    "The battery is terrible.",
    LONG,
    "Its camera is better than the Galaxy S24.",
    "البطارية ممتازة",
    "Muy buen teléfono, gracias",
]
ROWS = st.fixed_dictionaries(
    {
        "product": st.sampled_from(["Pixel 8", "Google Pixel 8 128GB", "Galaxy S24"]),
        "text": st.sampled_from(TEXTS),
    },
    optional={
        "review_id": st.sampled_from(["review-0001", "review-0002"]),
        "helpful": st.integers(0, 2),
        "date": st.sampled_from(["2026-01-01", "2026-05-05"]),
    },
)
CRAWLS = st.lists(st.lists(ROWS, min_size=1, max_size=5), min_size=2, max_size=4)


def contents():
    return sorted(
        Text.objects.values_list("identity", "body", "helpful", "date", "listing__product__key"),
        key=str,
    )


def keyed_totals():
    keys = dict(Product.objects.values_list("slug", "key"))
    return {
        (keys[product], *rest, keys.get(other)): count
        for (product, *rest, other), count in totals().items()
    }


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def afresh(crawls, state=lambda: (contents(), keyed_totals())):
    with rolled_back():
        for rows in crawls:
            load(json_lines(*rows))
        return state()


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 2)
    monkeypatch.setattr(loader, "MOST_ROWS", 2)
    monkeypatch.setattr(queue, "CHUNK_TEXTS", 2)


def canceled(content, writes):
    """Canceled once it has stored that many batches, or else just before it is published."""
    source, plan, left = begin(content), queue.plan_analysis, iter(range(writes - 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            queue,
            "plan_analysis",
            lambda *args: (plan(*args), next(left, None) is None and queue.cancel(source.job)),
        )
        while queue.changing_texts().exists():
            tasks.run_one()
    queue.cancel(source.job)
    return source


def undo(source):
    history.undo(source)
    work()


@settings(max_examples=15)
@given(CRAWLS, st.data())
def test_any_undos(crawls, data):
    undone = data.draw(st.lists(st.integers(0, len(crawls) - 1), unique=True, min_size=1))
    expected = afresh([rows for index, rows in enumerate(crawls) if index not in undone])
    with rolled_back():
        sources = [load(json_lines(*rows)) for rows in crawls]
        for index in undone:
            undo(sources[index])
        assert (contents(), keyed_totals()) == expected
        assert_totals_are_true()


@settings(max_examples=10)
@given(CRAWLS, st.integers(1, 4))
def test_a_canceled_import_counts_for_nothing_until_it_is_resumed(crawls, writes):
    first, stopped, *later = crawls
    without, whole = afresh([first, *later]), afresh(crawls)
    with rolled_back():
        load(json_lines(*first))
        source = canceled(json_lines(*stopped), writes)
        for rows in later:
            load(json_lines(*rows))
        tasks.finish(queue.refresh("Another job"))
        assert (contents(), keyed_totals()) == without
        queue.resume(source.job)
        work()
        assert (contents(), keyed_totals()) == whole
        assert Import.objects.get(pk=source.pk).read == len(stopped)


@settings(max_examples=10)
@given(CRAWLS)
def test_the_order_of_imports_does_not_matter(crawls):
    unedited = [
        [{"product": row["product"], "text": row["text"]} for row in rows] for rows in crawls
    ]
    assert afresh(unedited) == afresh(unedited[::-1])


ASINS = st.sampled_from(["B0AAAAAAA1", "B0AAAAAAA2"])
BY_ID = st.lists(
    st.fixed_dictionaries({"asin": ASINS, "text": st.sampled_from(TEXTS[:4])}),
    min_size=1,
    max_size=3,
)
PRODUCT_FILES = st.lists(
    st.fixed_dictionaries(
        {
            "asin": ASINS,
            "title": st.sampled_from(["Pixel 8", "Galaxy S24"]),
            "price": st.sampled_from("12"),
        }
    ),
    min_size=1,
    unique_by=lambda row: row["asin"],
)


@settings(max_examples=15)
@given(st.lists(BY_ID | PRODUCT_FILES, min_size=2, max_size=4), st.data())
def test_any_undos_of_product_files(files, data):
    def state():
        listings = set(Listing.objects.values_list("key", "title", "price", "product__key"))
        live = set(Product.objects.filter(merged_into=None).values_list("key", flat=True))
        return listings, live, keyed_totals()

    undone = data.draw(st.lists(st.integers(0, len(files) - 1), unique=True, min_size=1))
    expected = afresh([rows for index, rows in enumerate(files) if index not in undone], state)
    with rolled_back():
        sources = [load(json_lines(*rows)) for rows in files]
        for index in undone:
            undo(sources[index])
        assert state() == expected


def test_an_undo_takes_back_a_category_but_nothing_that_staff_changed():
    load(table(["asin", "text"], ["B1", "Good"], ["B2", "Good"], ["B3", "Good"]))
    rows = ["B1", "Pixel 8", "Toys"], ["B2", "Nord 3", "Toys"]
    wrong = load(table(["asin", "title", "category"], *rows))
    filed = load(table(["asin", "text"], ["B3", "Good"]), category="Toys")
    editing.split(Listing.objects.get(key="id:B2"), "Nord 4")
    editing.move(names.find("Nord 4"), "Phones")
    undo(wrong)
    undo(filed)
    assert set(Listing.objects.values_list("product__name", "product__category__name")) == {
        ("B1", "Uncategorized"),
        ("Nord 4", "Phones"),
        ("B3", "Uncategorized"),
    }


def test_an_import_that_is_resumed_while_it_is_taken_back_ends_whole():
    source = canceled(reviews("Pixel 8", *["Good"] * 5), 2)
    queue.refresh("Another job")
    tasks.run_one()
    queue.resume(source.job)
    work()
    assert (outcomes(Import.objects.get()), summary("Pixel 8").reviews) == ({"new": 5}, 5)


def test_a_canceled_undo_is_finished_before_anything_is_published():
    load(reviews("Pixel 8", "Bad"))
    queue.cancel(history.undo(load(reviews("Pixel 8", "Good", "Fine"))))
    load(reviews("Pixel 8", "Poor"))
    assert summary("Pixel 8").reviews == 2


def test_a_canceled_imports_rows_are_new_when_they_come_again():
    crawl = reviews("Pixel 8", *["Good"] * 5)
    canceled(crawl, 2)
    assert outcomes(load(crawl, dry_run=True)) == outcomes(load(crawl)) == {"new": 5}
