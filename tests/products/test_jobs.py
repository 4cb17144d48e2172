from datetime import timedelta

import pytest
from django.utils import timezone

from opinions.neural.method import Neural
from products import tasks
from products.analysis import choice, chunks
from products.imports import blocks, loader
from products.jobs import leases, queue, runner
from products.models import Chunk, Opinion, Text, Total
from products.reports import jobs as reports
from products.reports.choices import Choices
from tests.products.helpers import (
    assert_totals_are_true,
    attempt,
    begin,
    command,
    load,
    outcomes,
    reviews,
    summary,
    totals,
    work,
)

CRAWL = reviews("Pixel 8", *["The battery is great."] * 25)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_ROWS", 10)
    monkeypatch.setattr(loader, "MOST_ROWS", 10)
    monkeypatch.setattr(queue, "CHUNK_TEXTS", 5)


def test_shoppers_see_all_of_an_import_or_none_of_it():
    load(reviews("Pixel 8", "The battery is terrible."))
    job, seen = begin(CRAWL).job, set()
    while tasks.run_one():
        seen.add((summary("Pixel 8").reviews, summary("Pixel 8").waiting))
    job.refresh_from_db()
    assert (seen, job.state) == ({(1, 25), (26, 0)}, "done")


def test_a_chunk_is_held_until_its_lease_runs_out_and_then_counts_once():
    begin(reviews("Pixel 8", "Good"))
    tasks.run_one()
    first = leases.claim()
    assert leases.claim() is None
    Chunk.objects.update(free_at=timezone.now() - timedelta(seconds=1))
    second = leases.claim()
    assert second.chunk == first.chunk
    for lease in (first, second, first, second):
        runner.run(lease, chunks.run)
    work()
    assert summary("Pixel 8").reviews == 1


def test_a_canceled_import_resumes_where_it_was(monkeypatch):
    source, plan = begin(CRAWL), queue.plan_analysis
    with monkeypatch.context() as patch:
        patch.setattr(queue, "plan_analysis", lambda *args: (plan(*args), queue.cancel(source.job)))
        work()
    assert Text.objects.count() == 10
    command("jobs", "--resume", source.job.pk)
    source.refresh_from_db()
    assert (outcomes(source), summary("Pixel 8").reviews) == ({"new": 25}, 25)


def test_a_text_that_crashes_the_method_is_counted_as_such_and_can_be_tried_again(monkeypatch):
    read = Neural.read
    with monkeypatch.context() as patch:
        patch.setattr(
            Neural, "read", lambda self, text: 1 / 0 if text == "Poison" else read(self, text)
        )
        job = attempt(reviews("Pixel 8", "Good", "Poison")).job
    assert (job.state, "ZeroDivisionError" in job.error) == ("failed", True)
    assert (summary("Pixel 8").failed, summary("Pixel 8").overall.total) == (1, 1)
    queue.resume(job)
    tasks.finish(job)
    assert (job.state, summary("Pixel 8").failed) == ("done", 0)


def test_a_chunk_that_keeps_killing_its_process_fails_the_job():
    job = begin(CRAWL).job
    for _ in range(runner.MOST_ATTEMPTS):
        leases.claim()
        Chunk.objects.update(free_at=timezone.now())
    tasks.finish(job)
    assert (job.state, "stopped its process" in job.error) == ("failed", True)


def test_a_long_import_does_not_hold_up_a_report(marketer):
    load(reviews("Pixel 8", "Good"))
    begin(CRAWL)
    tasks.run_one()
    report = reports.start(Choices(["Pixel 8"]), marketer)
    tasks.run_one()
    report.job.refresh_from_db()
    assert report.job.state == "done"


def test_loading_a_file_again_analyzes_nothing(monkeypatch):
    load(CRAWL)
    monkeypatch.setattr(Neural, "read", lambda *_: pytest.fail("A text was analyzed again."))
    assert outcomes(load(CRAWL)) == {"unchanged": 25}


def test_another_method_shows_only_once_its_results_are_whole():
    load(reviews("Pixel 8", *["It dies by lunchtime every day."] * 12, "البطارية ممتازة"))
    before, seen = totals(), []
    choice.choose({"en": "hedges"})
    while tasks.run_one():
        seen.append(totals())
    assert all(step == before for step in seen[:-1])
    assert seen[-1] != before
    assert set(Text.objects.values_list("language", "method")) == {
        ("en", "hedges/1"),
        ("ar", Neural().stamp),
    }
    assert_totals_are_true()


def test_new_weights_bring_a_new_analysis(monkeypatch):
    load(CRAWL)
    monkeypatch.setattr(Neural, "version", "next")
    load(reviews("Pixel 8", "The screen is bad."))
    assert set(Opinion.objects.values_list("method", flat=True)) == {"neural/next"}


def test_recount_rebuilds_the_totals():
    load(CRAWL)
    before = totals()
    Total.objects.update(count=7)
    command("recount")
    assert totals() == before
