"""Times every feature through each interface: python -m tests.benchmarks --corpora DIR --work DIR"""

from argparse import ArgumentParser
from pathlib import Path

from tests.benchmarks import analysis, pages, storage
from tests.benchmarks.bench import Bench

PARTS = {
    "bert": analysis.beside_bert,
    "methods": analysis.each_method,
    "workers": analysis.two_workers,
    "storing": storage.storing,
    "reports": storage.reports,
    "sqlite": pages.on_sqlite,
    "postgresql": pages.on_postgresql,
}

parser = ArgumentParser(description=__doc__)
parser.add_argument("--corpora", type=Path, required=True)
parser.add_argument("--work", type=Path, required=True, help="an empty folder with 15 GB free")
parser.add_argument(
    "--torch-python", default="python", help="a Python that has torch and transformers"
)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
given = parser.parse_args()
bench = Bench(given.corpora.resolve(), given.work.resolve(), given.torch_python)
for name in given.parts or PARTS:
    print(f"\n{name}", flush=True)
    PARTS[name](bench)
