from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from opinions import methods
from opinions.evaluation import components, papers, tables
from opinions.evaluation.metrics import Result

_EXPERIMENTS: dict[str, Callable[[Path], Iterable[Result | str]]] = {
    "verdicts": components.honesty,
    "spam": components.spam_filter,
    "tagging": components.tagging,
    "hedges": papers.hedges,
    "arabic-comparatives": papers.arabic_comparatives_folds,
    "arabic-fuzzy": papers.arabic_fuzzy,
    "urdu-lexicon": papers.urdu_lexicon,
    "cross-domain": papers.cross_domain_matrices,
}
_NAMES = ("cases", *tables.BENCHMARKS, *_EXPERIMENTS)


class Command(BaseCommand):
    help = "Measures methods on public corpora. Needs no database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpora", type=Path, required=True, metavar="DIR")
        parser.add_argument(
            "names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(_NAMES)}"
        )
        parser.add_argument(
            "--method",
            choices=list(methods.METHODS),
            default=methods.DEFAULT_METHOD,
            help="for the cases and the corpora",
        )

    def handle(self, *, corpora: Path, names: list[str], method: str, **_: Any) -> None:
        if unknown := [name for name in names if name not in _NAMES]:
            raise CommandError(f"There is no table {unknown[0]}. Choose from: {', '.join(_NAMES)}.")
        if not corpora.is_dir():
            raise CommandError(f"There is no folder {corpora}.")
        chosen = methods.load(method)
        runs = {
            "cases": partial(tables.case_results, chosen),
            **{n: partial(tables.benchmark, chosen, name=n) for n in tables.BENCHMARKS},
            **_EXPERIMENTS,
        }
        try:
            for name in names or _NAMES:
                self.stdout.write(name if name in _EXPERIMENTS else f"{name}, by {chosen.stamp}")
                for row in runs[name](corpora.resolve()):  # type: ignore[operator]
                    self.stdout.write(
                        row
                        if isinstance(row, str)
                        else f"  {row.value:5.1f}  {row.measure} (n = {row.texts:,})"
                    )
                self.stdout.flush()
        except FileNotFoundError as error:
            raise CommandError(error) from error
        except ModuleNotFoundError as error:
            raise CommandError(
                f"This table needs {error.name}. Install Tarjih with its `evaluate` extra."
            ) from error
