"""Turns texts and their readings into votes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opinions.credibility.phrases import stance
from opinions.credibility.weights import weight
from opinions.findings import Reading
from opinions.names.linking import Linker
from opinions.summary.ballots import FAILED, Ballot, Kind, Voter
from products.catalog import names
from products.counting import findings, ledger
from products.counting.subjects import FeatureKeys, Subjects
from products.models import Correction, Product, Site, Stage, Text

SPAM, COPY, OFF_TOPIC = "spam", "copy", "off-topic"


def count(site: Site, texts: Sequence[Text], readings: Mapping[int, Reading]) -> None:
    """Replaces the texts' votes. Runs inside `writing()`."""
    ids = [text.pk for text in texts]
    subjects, matcher, feature_of = (
        Subjects((t.listing_id, t.thread_id) for t in texts),
        names.matcher(site),
        FeatureKeys(),
    )
    linkers = {
        text.pk: Linker(matcher, subjects(text.listing_id, text.thread_id)) for text in texts
    }
    feature_of.prefetch(product for linker in linkers.values() for product in linker.at_hand)
    originals, support, corrections = _originals(texts), _support(texts), _corrections(ids)
    votes: list[tuple[Any, ...]] = []
    for text in texts:
        reading, linker = readings[text.pk], linkers[text.pk]
        ballots = Voter(text.whole, text.is_comment, reading, linker, feature_of).ballots()
        if not text.method:
            ballots = [ballot._replace(value=FAILED) for ballot in ballots]
        ballots = _corrected(ballots, corrections[text.pk], feature_of, linker.unnamed)
        left_out = {
            p: why
            for p in linker.at_hand
            if (why := _reason(text, reading, originals.get((text.copy_key, p))))
        }
        ballots += [Ballot(product, Kind.LEFT_OUT, why) for product, why in left_out.items()]
        votes += _rows(
            text,
            ballots,
            left_out,
            weight(text.helpful, text.verified, support[text.identity]),
            site,
        )
    findings.save_mentions(texts, readings, linkers)
    ledger.replace_votes(site, ids, votes)
    Text.objects.filter(pk__in=ids).update(stage=Stage.DONE)


def _reason(text: Text, reading: Reading, original: str | None) -> str | None:
    if original and original != text.identity:
        return COPY
    if text.is_spam:
        return SPAM
    is_chatter = (
        text.thread_id and reading.grade and not reading.opinions and not reading.comparisons
    )
    return OFF_TOPIC if is_chatter else None


def _rows(
    text: Text, ballots: list[Ballot], left_out: dict[int, str], heft: float, site: Site
) -> Iterator[tuple[Any, ...]]:
    month = text.date.year * 100 + text.date.month if text.date and not text.date_is_estimate else 0
    facets = month, text.language, text.source or ""
    filters = text.pk, text.date and text.date.isoformat(), bool(text.verified), heft
    for b in ballots:
        why = left_out.get(b.product) or left_out.get(b.other) or (SPAM if text.is_spam else None)
        if b.kind == Kind.WIN and not why:
            why = next(iter(left_out.values()), None)
        # A reader may ask to count spam and chatter after all, but a copy never counts twice.
        if why != COPY or b.kind == Kind.LEFT_OUT:
            excluded = bool(why) and b.kind != Kind.LEFT_OUT
            spans = *b.evidence, *(b.target or (None, None))
            yield *b[:5], *facets, excluded, *filters, b.clarity, *spans, site.generation + 1


def _originals(texts: Sequence[Text]) -> dict[tuple[int | None, int], str]:
    """Of a text's copies under one product, the one that counts. No order of imports changes which."""
    keys = {text.copy_key for text in texts if text.copy_key}
    copies = list(
        Text.objects.filter(copy_key__in=keys).values_list(
            "identity", "copy_key", "listing", "thread"
        )
    )
    subjects = Subjects((listing, thread) for _, _, listing, thread in copies)
    return {
        (key, product): identity
        for identity, key, listing, thread in sorted(copies, reverse=True)
        for product in subjects(listing, thread)
    }


def _support(texts: Sequence[Text]) -> Counter[str | None]:
    support: Counter[str | None] = Counter()
    for parent, body in Text.objects.filter(parent__in=[t.identity for t in texts]).values_list(
        "parent", "body"
    ):
        support[parent] += stance(body)
    return support


def _corrections(ids: list[int]) -> dict[int, list[Correction]]:
    found = defaultdict(list)
    for correction in Correction.objects.filter(text__in=ids).order_by("pk"):
        found[correction.text_id].append(correction)
    return found


def _corrected(
    ballots: list[Ballot],
    corrections: list[Correction],
    feature_of: FeatureKeys,
    reviewed: int | None,
) -> list[Ballot]:
    for fix in corrections:
        stored = Product.objects.in_bulk([fix.product_id, fix.other])
        product, other = (
            stored[pk].current.pk if pk in stored else 0 for pk in (fix.product_id, fix.other)
        )
        # The reviewed product is whichever the text's listing belongs to today.
        if reviewed and (fix.kind == Kind.OPINION or fix.value > 0):
            product = reviewed
        elif reviewed and fix.value < 0:
            other = reviewed
        if not product or product == other or bool(other) != bool(fix.other):
            continue
        feature = feature_of(product, fix.feature, "") or fix.feature
        kinds = {fix.kind, Kind.SWITCH} if fix.kind == Kind.WIN else {fix.kind}
        ballots = [
            b
            for b in ballots
            if b.kind not in kinds or (b.product, b.feature, b.other) != (product, feature, other)
        ]
        if not fix.is_removal:
            ballots.append(
                Ballot(
                    product, fix.kind, feature, fix.value, other, (fix.start, fix.end), None, 100
                )
            )
    return ballots
