"""Each fault ends with the totals of a calm run, or with a failed job that says why and can be resumed."""

import json
import os
import resource
import subprocess
import time
from contextlib import contextmanager

import pytest

from tests.journeys.processes import SAMPLES, Site, wait_for

TOTALS = """SELECT p.slug, t.kind, t.feature, t.value, coalesce(o.slug, ''), t.count FROM products_total t
JOIN products_product p ON p.id = t.product_id LEFT JOIN products_product o ON o.id = t.other WHERE t.count <> 0"""
ENQUEUE = "from products.imports import loading, options; loading.start(loading.receive(open({!r}, 'rb'), 'crawl', options.Options()))"
MERGE = "from products.catalog import editing, names; editing.merge(names.find('Nuvora N5 Pro'), names.find('Nuvora N5'))"


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    """9,000 texts, all different, and two overlapping parts of them."""
    rows = [
        json.loads(line) for line in (SAMPLES / "phones.jsonl").read_text("utf-8").splitlines()
    ][:250]
    lines = [
        json.dumps(row | {"id": f"review-{copy}-{row['id']}", "text": f"{row['text']} #{copy}"})
        + "\n"
        for copy in range(36)
        for row in rows
    ]
    folder = tmp_path_factory.mktemp("crawl")
    for name, part in (("all", lines), ("first", lines[:6000]), ("last", lines[3000:])):
        (folder / f"{name}.jsonl").write_text("".join(part))
    return folder / "all.jsonl"


@pytest.fixture(scope="module")
def calm(crawl, tmp_path_factory):
    """The totals of an undisturbed import, and of the same after a merge."""
    with Site(tmp_path_factory.mktemp("calm")) as site:
        site.run("import", crawl)
        plain = totals(site)
        site.python(MERGE)
        site.run("jobs", "--resume", 2)
        return plain, totals(site)


def totals(site):
    return sorted(site.sql(TOTALS))


def wait_until_mid_job(site):
    def done():
        return site.sql("SELECT count(*) FROM products_text WHERE stage = 2")[0][0]

    before = wait_for(lambda: [done()])[0]
    wait_for(lambda: done() > before)
    assert not site.is_idle()


def test_the_importer_the_worker_and_the_server_are_killed_in_turn(either_site, crawl, calm):
    site = either_site
    for start in (
        lambda: site.start("import", crawl),
        lambda: site.start("worker", "--concurrency", 1),
        site.serve,
    ):
        process = start()
        wait_until_mid_job(site)
        site.kill(process)
        assert totals(site) == []
    site.serve()
    seen = set()
    while not site.is_idle():
        seen.add(
            sum(product["texts"] for product in json.loads(site.get("/api/v1/products"))["items"])
        )
        site.get("/")
        time.sleep(0.2)
    assert totals(site) == calm[0]
    assert len(seen - {0}) <= 1


def test_redis_and_postgresql_restart(large_site, postgres, redis, crawl, calm):
    large_site.serve()
    large_site.python(ENQUEUE.format(str(crawl)))
    wait_until_mid_job(large_site)
    redis.__exit__()
    assert json.loads(large_site.get("/healthz"))["broker"] is False
    postgres.control("restart")
    redis.start()
    wait_for(large_site.is_idle)
    assert totals(large_site) == calm[0]
    assert "Nuvora N5" in large_site.get("/")


def test_overlapping_imports_with_repeated_messages_and_a_merge_during_analysis(
    either_site, crawl, calm
):
    site = either_site
    site.run("jobs")
    site.start("worker")
    importers = [site.start("import", crawl.with_stem(part)) for part in ("first", "last")]
    wait_until_mid_job(site)
    site.python(f"{MERGE}; from products.jobs import queue; [queue.wake(1) for _ in range(5)]")
    assert [importer.wait(180) for importer in importers] == [0, 0]
    wait_for(site.is_idle)
    assert totals(site) == calm[1]


def finish_after_failure(site, failed):
    assert (
        failed.returncode,
        "Traceback" in failed.stderr,
        "database failed" in failed.stderr,
    ) == (1, False, True), failed.stderr
    assert totals(site) == []
    site.run("jobs", "--resume", 1)
    assert site.is_idle()


def test_the_disk_fills_under_sqlite(site, crawl, calm):
    failed = site.run(
        "import",
        crawl,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9_000_000, 9_000_000)),
    )
    finish_after_failure(site, failed)
    assert totals(site) == calm[0]


@contextmanager
def small_disk(folder):
    if (
        os.geteuid()
        or subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=18m", "tmpfs", folder], check=False
        ).returncode
    ):
        pytest.skip("Run as root, with the right to mount a small disk, to run this test.")
    try:
        yield lambda size: subprocess.run(
            ["mount", "-o", f"remount,size={size}", folder], check=True
        )
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_the_disk_fills_under_postgresql(postgres, redis, crawl, calm, tmp_path):
    folder = postgres.folder / "small"
    folder.mkdir()
    with (
        small_disk(folder) as resize,
        Site(
            tmp_path, DATABASE_URL=postgres.new_database(on=folder), CELERY_BROKER_URL=redis.url
        ) as site,
    ):
        failed = site.run("import", crawl, check=False)
        resize("200m")
        finish_after_failure(site, failed)
        assert totals(site) == calm[0]
        postgres.drop(site.env["DATABASE_URL"])
