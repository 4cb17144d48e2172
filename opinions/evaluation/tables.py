"""The tables that `tarjih evaluate` prints, by name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from opinions.evaluation import cases, corpora, measures
from opinions.evaluation.examples import TEST, Example
from opinions.evaluation.metrics import Result
from opinions.languages import LANGUAGES
from opinions.languages.detection import detect
from opinions.method import Method
from opinions.text.cleaning import clean

Measure = Callable[[Method, Sequence[Example]], Iterator[Result]]
_POLARITY = (measures.two_classes, measures.three_classes)
_STARS = (measures.two_classes, measures.five_classes)


@dataclass(frozen=True)
class Benchmark:
    language: str
    measures: tuple[Measure, ...]
    has_other_languages: bool = False

    def results(self, method: Method, examples: Sequence[Example]) -> Iterator[Result]:
        if self.has_other_languages:
            is_english = resolve_name("opinions.evaluation.english:is_english")(
                [example.text for example in examples]
            )
            examples = [example for example, keep in zip(examples, is_english, strict=True) if keep]
        for measure in self.measures:
            yield from measure(method, examples)


BENCHMARKS = {
    "m-absa-phone-en": Benchmark("en", (measures.features,)),
    "m-absa-phone-ar": Benchmark("ar", (measures.features,)),
    "semeval-laptops": Benchmark("en", (measures.spans_and_polarity,)),
    "arabic-hotels": Benchmark("ar", (measures.targets,)),
    "camera-coqe": Benchmark("en", (measures.comparative,)),
    "compsent": Benchmark("en", (measures.named_winner,)),
    "pixie": Benchmark("en", (measures.reviewed_winner,)),
    "phones": Benchmark("en", _STARS, has_other_languages=True),
    "prod": Benchmark("ar", _POLARITY),
    "sau18": Benchmark("ur", (measures.two_classes,)),
    "ruecd": Benchmark("ur-Latn", (measures.two_classes,)),
    "blitzer": Benchmark("en", (measures.two_classes,)),
    "labr": Benchmark("ar", _POLARITY),
}


def benchmark(method: Method, root: Path, name: str) -> Iterator[Result]:
    if BENCHMARKS[name].language in method.languages:
        yield from BENCHMARKS[name].results(method, corpora.split(root, name, TEST))


def case_results(method: Method, root: Path) -> Iterator[Result]:
    """The project's own test cases, and any in a folder named "cases" beside the corpora."""
    for title, paths in (
        ("held-out cases", cases.FOLDER.glob("*.jsonl")),
        ("given cases", root.parent.glob("cases/*.jsonl")),
    ):
        loaded = cases.load(paths)
        for language in (*(code for code in LANGUAGES if code in method.languages), "other"):
            if own := [case for case in loaded if case["language"] == language]:
                yield Result(
                    f"{title} passed, {language}",
                    100 * sum(cases.passes(method, c) for c in own) / len(own),
                    len(own),
                )
        if loaded:
            found = [detect(clean(c["text"]).text) == c["language"] for c in loaded]
            yield Result(f"{title}, language right", 100 * sum(found) / len(found), len(loaded))
