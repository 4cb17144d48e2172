"""Scores a model on the texts that training sets aside, so that no choice is made on test texts."""

from collections.abc import Iterator
from pathlib import Path

from opinions.evaluation import cases
from opinions.evaluation.examples import DEV, Example
from opinions.evaluation.metrics import Result, micro_f1
from opinions.evaluation.tables import BENCHMARKS
from opinions.findings import NEGATIVE, POSITIVE, Span
from opinions.method import Method
from opinions.training import curriculum, sources

_REVIEWED = "The reviewed product"
_OPPOSITE = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}


def as_case(example: Example) -> cases.Case | None:
    """A labelled text as a pass-or-fail case, with its mentions as the names in play."""

    def name(span: Span | None) -> str:
        return example.text[slice(*span)] if span else _REVIEWED

    own = [
        [o.feature, o.polarity]
        for o in example.opinions or ()
        if not o.owner and o.polarity in _OPPOSITE
    ]
    wanted = [pair for pair in own if pair[0] not in {"overall", "other"}]
    absent = [[feature, _OPPOSITE[str(polarity)]] for feature, polarity in wanted]
    case: cases.Case = {
        "text": example.text,
        "language": "",
        "product": _REVIEWED,
        "opinions": wanted,
    }
    case |= {
        "absent": [pair for pair in absent if pair not in own],
        "products": [name(m.span) for m in example.mentions or ()],
    }
    winners = {name(getattr(c, c.preferred)) for c in example.comparisons or () if c.preferred}
    if example.mentions and len(winners) < 2 and (example.comparisons or not example.opinions):
        return case | {"winner": next(iter(winners), None), "opinions": []}
    return case if wanted else None


def own_results(method: Method, root: Path) -> Iterator[Result]:
    for language, examples in curriculum.own(root).items():
        aside = [example for example in examples if example.split == DEV]
        found = list(filter(None, map(as_case, aside)))
        for kind, group in (
            ("opinion", [c for c in found if "winner" not in c]),
            ("comparison", [c for c in found if "winner" in c]),
        ):
            yield Result(
                f"{language}: {kind} cases",
                100 * sum(cases.passes(method, c) for c in group) / len(group),
                len(group),
            )
        score = micro_f1(
            (
                {
                    (o.feature, o.polarity)
                    for o in example.opinions or ()
                    if o.feature not in {"overall", "other"}
                },
                {
                    (o.feature, o.polarity)
                    for o in method.read(example.text).opinions
                    if o.feature not in {"overall", None}
                },
            )
            for example in aside
        )
        yield Result(f"{language}: feature and polarity F1", score, len(aside))


def public_results(method: Method, root: Path) -> Iterator[Result]:
    for name in (name for name in BENCHMARKS if name in curriculum.PUBLIC):
        aside = [example for example in sources.public(root, name) if example.split == DEV]
        for result in BENCHMARKS[name].results(method, aside):
            yield Result(f"{name}: {result.measure}", result.value, result.texts)
