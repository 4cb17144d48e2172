import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.bench import say, timed
from tests.journeys.processes import ROOT, Postgres, Redis

REQUESTS = 40
FILTERS = "?since=2023-01-01&language=en&verified=1"
# Unfiltered pages go through the 40 most reviewed products. The others are of the largest.
PAGES = {
    "comparison": "/compare/model-{0}/model-{1}/",
    "product": "/products/model-{0}/",
    "category": "/categories/phones/",
    "search": "/search/?q=mode+{0}x",
    "home": "/",
    "API comparison": "/api/v1/compare/model-{0}/model-{1}",
    "filtered comparison": "/compare/model-1/model-2/" + FILTERS,
    "filtered product": "/products/model-1/" + FILTERS,
    "weighted product": "/products/model-1/?weighted=1",
    "evidence": "/products/model-1/quotes/?feature=overall",
    "filtered evidence": "/products/model-1/quotes/" + FILTERS,
}
GROW = f"import sys; sys.path.append({str(ROOT)!r}); from tests.benchmarks.grow import grow; grow()"


def _percentile(site, path):
    def took(number):
        started = time.perf_counter()
        site.get(path.format(number, number + 1))
        return 1000 * (time.perf_counter() - started)

    for number in range(6):
        took(100 + number)
    return sorted(map(took, range(1, REQUESTS + 1)))[int(0.95 * REQUESTS) - 1]


def _largest_process(server):
    listed = subprocess.run(
        ["ps", "-o", "pid=", "--sid", str(server.pid)], capture_output=True, text=True, check=True
    ).stdout
    return (
        max(
            int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
            for pid in listed.split()
        )
        // 1024
    )


def _pages(site, size):
    server = site.serve("--no-worker")
    say(
        f"95th percentile in ms at {size:,}",
        ", ".join(f"{name} {_percentile(site, path):.0f}" for name, path in PAGES.items()),
    )
    say("largest server process", f"{_largest_process(server)} MB")
    site.kill(server)


def _readers_during_an_import(bench, site):
    server = site.serve()
    importer = site.start("import", bench.crawl(3000, seed=2), "--category", "Phones")

    def read(reader):
        outcomes = []
        while importer.poll() is None and len(outcomes) < 200:
            try:
                outcomes.append(
                    bool(
                        site.get(
                            list(PAGES.values())[len(outcomes) % 6].format(reader + 1, reader + 2)
                        )
                    )
                )
            except OSError:
                outcomes.append(False)
        return outcomes

    with ThreadPoolExecutor(50) as pool:
        outcomes = [outcome for found in pool.map(read, range(50)) for outcome in found]
    assert importer.wait() == 0
    say(
        "50 readers during an import",
        f"{outcomes.count(False)} errors in {len(outcomes):,} requests; largest process {_largest_process(server)} MB",
    )
    site.kill(server)


def _sizes(bench, new_site, after_growing=lambda site: None):
    addition = ("import", bench.crawl(1000, seed=1), "--category", "Phones")
    say("1,000 reviews into an empty site", timed(new_site(), *addition))
    with new_site() as site:
        # The larger file begins with other texts, so the site comes to 100,000.
        for size, crawl in ((10_000, bench.crawl(10_000, seed=3)), (100_000, bench.crawl(90_000))):
            say(f"import up to {size:,}", timed(site, "import", crawl, "--category", "Phones"))
            after_growing(site)
            _pages(site, size)
        site.python(GROW)
        after_growing(site)
        say(
            "reviews of the largest product",
            site.sql("SELECT max(text_count) FROM products_product")[0][0],
        )
        _pages(site, 1_000_000)
        say("1,000 reviews into 1,000,000", timed(site, *addition))
        _readers_during_an_import(bench, site)
        return site


def on_sqlite(bench):
    site = _sizes(bench, lambda: bench.site("sqlite"))
    say("database", f"{(site.home / 'tarjih.sqlite3').stat().st_size / 1e9:.1f} GB")
    for count in (1, 7):
        opinions = site.sql(
            f"SELECT sum(t.count) FROM products_total t JOIN products_product p ON p.id = t.product_id WHERE t.kind = 1 AND cast(substr(p.slug, 7) AS int) <= {count}"
        )[0][0]
        say(
            f"xlsx with {opinions:,} opinions",
            timed(
                site, "report", *(f"model-{n + 1}" for n in range(count)), "--output", "large.xlsx"
            ),
        )


def on_postgresql(bench):
    def vacuum(site):
        """What autovacuum does by itself within minutes."""
        site.python(
            "from django.db import connection; connection.cursor().execute('VACUUM ANALYZE')"
        )

    with Postgres() as postgres, Redis() as redis:
        _sizes(
            bench,
            lambda: bench.site(
                "postgresql", DATABASE_URL=postgres.new_database(), CELERY_BROKER_URL=redis.url
            ),
            vacuum,
        )
