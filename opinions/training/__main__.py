"""Rebuilds every shipped weight and word list: python -m opinions.training --corpora DIR --work DIR"""

from argparse import ArgumentParser
from pathlib import Path

from opinions.neural.method import Neural
from opinions.neural.network import WEIGHTS
from opinions.training import (
    distill,
    export,
    language_weights,
    lexicons,
    ngram_weights,
    spam_weights,
    student,
    teacher,
    tuning,
    vocabulary,
)


def neural(root: Path, work: Path) -> None:
    plan, taught = student.Plan(), teacher.train(root, work)
    distill.label(taught, root, work)
    model = student.train(root, work, plan, student.piece_vectors(root, work, plan.width, taught))
    export.write(model, vocabulary.load(root, work)[0], WEIGHTS)
    ngram_weights.build(root, WEIGHTS)
    for result in (*tuning.own_results(Neural(), root), *tuning.public_results(Neural(), root)):
        print(f"{result.value:5.1f}  {result.measure} ({result.texts} texts set aside)")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument(
        "--work", type=Path, required=True, help="for checkpoints; a stopped run goes on from them"
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help="languages, lexicons, spam or neural; default: all"
    )
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    parts = {
        "languages": language_weights.build,
        "lexicons": lexicons.build,
        "spam": spam_weights.build,
        "neural": lambda root: neural(root, given.work),
    }
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    for name in given.parts or parts:
        parts[name](given.corpora)


if __name__ == "__main__":
    main()
