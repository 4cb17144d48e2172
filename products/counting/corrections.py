"""Staff's corrections of single votes."""

import json
from collections.abc import Iterator

from django.contrib.auth.models import User

from opinions.summary.ballots import Kind
from products.errors import InputError
from products.jobs import queue
from products.models import Correction, Job, Product, Text, Vote, writing

_POLARITIES = {1: "positive", -1: "negative", 0: "neutral"}


def correct(vote: Vote, user: User, feature: str | None, value: int) -> Job:
    """With no `feature`, the vote was no vote. For a comparison, a `value` of -1 swaps its sides."""
    if vote.kind not in {Kind.OPINION, Kind.WIN} or value not in _POLARITIES:
        raise InputError("Only an opinion or a comparison can be corrected.")
    shared = {
        "text_id": vote.text_id,
        "kind": vote.kind,
        "start": vote.start,
        "end": vote.end,
        "made_by": user,
    }
    sides = {"product_id": vote.product_id, "other": vote.other}
    with writing():
        Correction.objects.create(
            feature=vote.feature, value=vote.value, is_removal=True, **shared, **sides
        )
        if vote.kind == Kind.WIN:
            sides = {"product_id": vote.other, "other": vote.product_id} if value < 0 else sides
            value = -vote.value if value < 0 else vote.value
        if feature:
            Correction.objects.create(
                feature=feature[:60], value=value, is_removal=False, **shared, **sides
            )
        Text.objects.filter(pk=vote.text_id).count_again()
        return queue.refresh("Apply a correction")


def as_json_lines() -> Iterator[str]:
    products = dict(Product.objects.values_list("pk", "name"))
    for fix in Correction.objects.select_related("text").order_by("pk").iterator():
        product = products.get(fix.product_id)
        is_opinion = fix.kind == Kind.OPINION
        said = (
            {"product": product, "polarity": _POLARITIES[fix.value]}
            if is_opinion
            else {"winner": product, "loser": products.get(fix.other)}
        )
        line = {
            "text": fix.text.whole,
            "kind": "opinion" if is_opinion else "comparison",
            "feature": fix.feature,
            **said,
        }
        yield (
            json.dumps(
                line | {"evidence": [fix.start, fix.end], "is_right": not fix.is_removal},
                ensure_ascii=False,
            )
            + "\n"
        )
