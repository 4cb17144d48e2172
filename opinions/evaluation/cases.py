"""Texts with what their analysis must and must not hold."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from opinions import lines
from opinions.method import Method

FOLDER = Path(__file__).with_name("held_out")
Case = dict[str, Any]


def load(paths: Iterable[Path]) -> list[Case]:
    return [
        json.loads(line)
        for path in sorted(paths)
        for line in path.read_text("utf-8").split("\n")
        if line
    ]


def winners(answer: dict[str, Any]) -> set[str | None]:
    return {found[found["preferred"]] for found in answer["comparisons"] if found["preferred"]}


def passes(method: Method, case: Case) -> bool:
    """All its `opinions` are found and none of its `absent` ones, and its `winner` alone is preferred."""
    answer = lines.analyze(method, lines.Request.from_json(case))
    found = [
        [o["feature"], o["polarity"]] for o in answer["opinions"] if o["product"] == case["product"]
    ]
    if "winner" in case and winners(answer) != ({case["winner"]} if case["winner"] else set()):
        return False
    is_read = (answer["language"] == "other") == (case["language"] == "other")
    return (
        is_read
        and all(pair in found for pair in case["opinions"])
        and not any(pair in found for pair in case["absent"])
    )
