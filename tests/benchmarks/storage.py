from tests.benchmarks.bench import say, timed
from tests.journeys.processes import ROOT, Site

STORE = "from products import tasks; from products.imports import loading, options; loading.start(loading.receive(open({!r}, 'rb'), 'crawl', options.Options())); tasks.run_one()"
PEER = f"import sys; sys.path.append({str(ROOT)!r}); from tests.benchmarks.peer import load; load({{!r}})"


def storing(bench):
    """The step that reads and stores a file, without analysis. Start-up is timed alone and taken off."""
    start_up = timed(bench.site("storing"), "shell", "-c", "import products.tasks").seconds
    say("start-up", f"{start_up:.1f} s")
    for count in (20_000, 200_000):
        crawl = str(bench.crawl(count))
        site = bench.site("storing")
        ours = timed(site, "shell", "-c", STORE.format(crawl))
        say(f"{count:,} rows", f"{ours}, {count / (ours.seconds - start_up):.0f} a second")
        say(f"{count:,} rows again", timed(site, "shell", "-c", STORE.format(crawl)))
        if count == 20_000:
            peer = timed(bench.site("peer"), "shell", "-c", PEER.format(crawl))
            say(
                "django-import-export",
                f"{peer}, {(peer.seconds - start_up) / (ours.seconds - start_up):.1f} times as long",
            )


def reports(bench):
    site = Site(bench.work / "phones")
    if not (site.home / "tarjih.sqlite3").exists():
        site.run("import", bench.corpora / "crawls/phones.csv", "--category", "Phones")
    largest = [
        slug
        for (slug,) in site.sql(
            "SELECT slug FROM products_product ORDER BY text_count DESC LIMIT 5"
        )
    ]
    for extension in ("pdf", "pptx", "xlsx", "csv"):
        say(
            f"five products as {extension}",
            timed(site, "report", *largest, "--output", f"report.{extension}"),
        )
    say("tarjih compare", timed(site, "compare", *largest[:2]))
