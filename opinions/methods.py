"""The methods by name. Each is loaded when it is first used."""

from functools import cache
from pkgutil import resolve_name

from opinions.method import Method

METHODS = {
    "hedges": "opinions.classic.hedges:Hedges",
}
DEFAULT_METHOD = "hedges"


@cache
def load(name: str = DEFAULT_METHOD) -> Method:
    if name not in METHODS:
        raise ValueError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    method: Method = resolve_name(METHODS[name])()
    return method
