"""Search over names and aliases that forgives typos, scripts and unfinished words."""

import re
from functools import lru_cache

from rapidfuzz import fuzz, process

from opinions.names.tokens import tokens
from products.catalog import names
from products.models import Product, Site

MOST_RESULTS = 10
LONGEST_QUERY = 200
_VERSUS = re.compile(
    r"\s+(?:vs\.?|versus|v/s|or|ya|ضد|مقابل|أو|او|ولا|أم|بمقابلہ|یا)\s+", re.IGNORECASE
)
_LEAST_LIKENESS = 78
_CANDIDATES = 200


@lru_cache(maxsize=1)
def _spellings(version: str) -> tuple[list[int], list[str]]:
    known = names.all_names()
    return [pk for pk, _ in known], [" ".join(tokens(name)) for _, name in known]


def sides(query: str) -> list[str]:
    """ "A vs B" has two."""
    return [
        side
        for side in map(str.strip, _VERSUS.split(query[:LONGEST_QUERY].replace("\x00", "")))
        if side
    ]


def search(site: Site, words: str) -> tuple[list[Product], bool]:
    """The best first, and whether the first is surely the one meant."""
    matcher, typed = names.matcher(site), " ".join(tokens(words))
    ids, spellings = _spellings(site.catalog_version)
    meant, holding = matcher.resolve(words), matcher.containing(words)[:_CANDIDATES]
    alike = process.extract(
        typed, spellings, scorer=fuzz.partial_ratio, score_cutoff=_LEAST_LIKENESS, limit=_CANDIDATES
    )
    likeness = {
        ids[index]: score for _, score, index in reversed(alike) if not holding or score == 100
    }
    found = Product.objects.filter(pk__in={meant or 0, *holding, *likeness}, text_count__gt=0)
    rows = sorted(
        found.values_list("pk", "text_count"),
        key=lambda r: (
            r[0] != meant,
            r[0] not in holding,
            -likeness.get(r[0], 0) * (not holding),
            -r[1],
        ),
    )
    best = Product.objects.select_related("category").in_bulk([pk for pk, _ in rows[:MOST_RESULTS]])
    products = [best[pk] for pk, _ in rows[:MOST_RESULTS]]
    return products, bool(products) and products[0].pk == meant
