import json
import os
import random
import subprocess
import time
from pathlib import Path

from opinions import methods
from opinions.evaluation import corpora
from tests.benchmarks.bench import say, timed
from tests.journeys.processes import Postgres, Redis, wait_for
from tests.journeys.test_faults import ENQUEUE

CORPUS_FOR = {"en": "phones", "ar": "arabic-apps", "ur": "sau18"}


def _lines(bench, name, examples):
    path = bench.work / f"{name}.jsonl"
    path.write_text(
        "".join(
            json.dumps({"text": e.text, "product": "Pixel 3", "products": ["iPhone X"]}) + "\n"
            for e in examples
        )
    )
    return path


def beside_bert(bench):
    site, everything = bench.site("phones"), corpora.read(bench.corpora, "phones")
    with _lines(bench, "bert", random.Random(0).sample(bench.reviews, 600)).open() as sample:
        done = subprocess.run(
            [bench.torch_python, Path(__file__).with_name("bert.py")],
            stdin=sample,
            capture_output=True,
            check=True,
        )
    bert = float(done.stdout)
    say("BERT", f"{bert:.1f} reviews a second")
    say("tarjih analyze, one line", timed(site, "analyze", _lines(bench, "one", everything[:1])))
    for what, words in (
        ("analyze", [_lines(bench, "all", everything)]),
        ("import", [bench.corpora / "crawls/phones.csv", "--category", "Phones"]),
    ):
        run = timed(site, what, *words)
        speed = len(everything) / run.seconds
        say(
            f"tarjih {what}, all of phones.csv",
            f"{run}, {speed:.0f} a second, {speed / bert:.0f} times BERT",
        )


def each_method(bench):
    site = bench.site("methods")
    for name in methods.METHODS:
        method = methods.load(name)
        examples = corpora.read(
            bench.corpora, CORPUS_FOR["en" if "en" in method.languages else min(method.languages)]
        )
        examples = random.Random(0).choices(examples, k=10_000)
        runs = [
            timed(site, "analyze", "--method", name, _lines(bench, "texts", examples[:count]))
            for count in (100, 10_000)
        ]
        method.read(examples[-1].text)
        started = time.perf_counter()
        method.predict([example.text for example in examples[:1000]])
        say(
            name,
            f"command, 100 texts: {runs[0]}; 10,000: {runs[1]}; library, 1,000: {time.perf_counter() - started:.2f} s",
        )


def two_workers(bench):
    """PostgreSQL and Redis share the same two cores."""
    crawl, seconds = bench.crawl(20_000), {}
    with Postgres() as postgres, Redis() as redis:
        for count in (1, 2):
            with bench.site(
                "workers", DATABASE_URL=postgres.new_database(), CELERY_BROKER_URL=redis.url
            ) as site:
                for core in range(count):
                    site.start(
                        "worker",
                        "--concurrency",
                        1,
                        preexec_fn=lambda core=core: os.sched_setaffinity(0, {core}),
                    )
                wait_for(
                    lambda count=count: len(site.sql("SELECT 1 FROM products_worker")) == count
                )
                site.python(ENQUEUE.format(str(crawl)))
                while not site.is_idle():
                    time.sleep(1)
                seconds[count] = site.sql("SELECT finished_at - created_at FROM products_job")[0][
                    0
                ].total_seconds()
    say(
        "20,000 reviews",
        f"one worker {seconds[1]:.1f} s, two {seconds[2]:.1f} s, {seconds[1] / seconds[2]:.2f} times as fast",
    )
