from collections.abc import Iterator
from pathlib import Path

from opinions.evaluation.corpora.ratings import lines


def synsets(root: Path) -> Iterator[tuple[str, str, float, float, list[tuple[str, int]]]]:
    """Each one's tag, offset, positive and negative scores, and its words with the rank of this sense."""
    for line in lines(root / "lexicons/sentiwordnet/SentiWordNet_3.0.0.txt"):
        if line[0] in "anrv":
            tag, offset, positive, negative, terms = line.split("\t")[:5]
            words = [
                (word, int(rank))
                for word, _, rank in (term.rpartition("#") for term in terms.split())
            ]
            yield tag, offset, float(positive), float(negative), words
