"""The methods by name. Each is loaded when it is first used."""

from functools import cache
from pkgutil import resolve_name

from opinions.method import Method

METHODS = {
    "neural": "opinions.neural.method:Neural",
    "hedges": "opinions.classic.hedges:Hedges",
    "arabic-comparatives": "opinions.classic.arabic_comparatives:ArabicComparatives",
    "arabic-fuzzy": "opinions.classic.arabic_fuzzy:ArabicFuzzy",
    "urdu-lexicon": "opinions.classic.urdu_lexicon:UrduLexicon",
    "cross-domain": "opinions.classic.cross_domain:CrossDomain",
}
DEFAULT_METHOD = "neural"


@cache
def load(name: str = DEFAULT_METHOD) -> Method:
    if name not in METHODS:
        raise ValueError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    method: Method = resolve_name(METHODS[name])()
    return method
