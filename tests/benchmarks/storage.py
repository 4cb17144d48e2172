from statistics import median

from tests.benchmarks.bench import say, timed
from tests.journeys.processes import ROOT, Site

RUNS = 3


def _store(site, loader, crawl):
    """A process of its own times the load, and so leaves out its start-up."""
    script = f"import sys; sys.path.append({str(ROOT)!r}); from tests.benchmarks import loaders; loaders.time_it(loaders.{loader}, {str(crawl)!r})"
    run = timed(site, "shell", "-c", script)
    run.seconds = float((site.home / "seconds").read_text())
    return run


def storing(bench):
    """From a file to stored rows, without analysis. Each figure is the median of its runs."""
    for count in (20_000, 200_000):
        crawl, runs = bench.crawl(count), {}
        for _ in range(RUNS):
            site = bench.site("storing")
            for name, path in (
                ("new", crawl),
                ("again", crawl),
                ("next week", bench.next_week(count)),
            ):
                runs.setdefault(name, []).append(_store(site, "tarjih", path))
            for name in ("next week", "again", "new"):
                runs.setdefault(f"undo of {name}", []).append(_store(site, "undo", crawl))
            for peer in ("peer", "cached_peer"):
                runs.setdefault(peer, []).append(_store(bench.site("peer"), peer, crawl))
        ours = median(run.seconds for run in runs["new"])
        for name, found in runs.items():
            seconds = [run.seconds for run in found]
            say(
                f"{count:,} rows, {name}",
                f"{median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f}), "
                f"{max(run.megabytes for run in found):.0f} MB, {median(seconds) / ours:.1f} times new",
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
