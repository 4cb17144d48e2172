import csv
import random
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from opinions.evaluation import corpora
from tests.journeys.processes import Site

PRODUCTS = 300
# A process inherits its parent's peak memory, so commands start from a small one.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def say(what, value):
    print(f"  {what}: {value}", flush=True)


@dataclass
class Timed:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def timed(site, *words):
    """A command's wall time, and the peak memory of its largest process."""
    started = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", LAUNCHER, *site.program, *map(str, words)],
        env=site.env,
        cwd=site.home,
    )
    return Timed(time.perf_counter() - started, int(peak) / 1024)


@dataclass
class Bench:
    corpora: Path
    work: Path
    torch_python: str

    @cached_property
    def reviews(self):
        return corpora.split(self.corpora, "phones", "test")

    def site(self, name, **settings):
        shutil.rmtree(self.work / name, ignore_errors=True)
        site = Site(self.work / name, TARJIH_REQUESTS_A_MINUTE="1000000", **settings)
        site.run("jobs")
        return site

    def crawl(self, count, seed=0):
        """Real sentences, recombined. The first product has a twentieth of the reviews, and the rest fall away."""
        path, rng = self.work / f"crawl-{count}-{seed}.csv", random.Random(seed)
        if path.exists():
            return path
        by_stars = {stars: [] for stars in range(1, 6)}
        shapes = [
            (review.grades[0], re.split(r"(?<=[.!?]) +", review.text)) for review in self.reviews
        ]
        for stars, sentences in shapes:
            by_stars[stars] += sentences
        products = rng.choices(
            range(PRODUCTS), [1 / (rank + 4.4) for rank in range(PRODUCTS)], k=count
        )
        self.work.mkdir(exist_ok=True)
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = csv.writer(file)
            rows.writerow(["review id", "product", "rating", "date", "verified", "text"])
            for number, product in enumerate(products):
                stars, sentences = rng.choice(shapes)
                text = " ".join(
                    rng.choices(by_stars[stars], k=len(sentences) + (len(sentences[0]) > 80))
                )
                day = date(2022, 1, 1) + timedelta(rng.randrange(1500))
                rows.writerow(
                    [
                        f"review-{seed}-{number}",
                        f"Model {product + 1}",
                        stars,
                        day,
                        rng.random() < 0.8,
                        text,
                    ]
                )
        return path

    def next_week(self, count):
        """Nine tenths of a crawl again, of which one row in fifty is edited, and a tenth that is new."""
        path = self.work / f"next-week-{count}.csv"
        if not path.exists():
            old, new = (
                list(csv.reader(crawl.open(newline="", encoding="utf-8")))
                for crawl in (self.crawl(count), self.crawl(count // 10, seed=7))
            )
            for row in old[1::50]:
                row[-1] += " Update: it broke."
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(new + old[1 : count * 9 // 10 + 1])
        return path
