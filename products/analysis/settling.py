"""A job's last step: finds what is still out of date and, once nothing is, publishes."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cache

from django.db.models import F, Max, Q, QuerySet, Sum

from opinions import findings
from opinions.discovery.clusters import discover
from opinions.names.linking import Linker
from opinions.summary.ballots import Kind
from products.analysis import choice
from products.catalog import names
from products.counting import ledger
from products.counting.subjects import Subjects
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import (
    Category,
    Chunk,
    FeatureTerm,
    Import,
    Job,
    Mention,
    Site,
    Stage,
    Text,
    Total,
    Vote,
    bulk,
    writing,
)

_ROWS_A_WRITE = 5000
_MENTIONS_A_READ = 20_000


def run(lease: Lease) -> None:
    if _unsettled().exists():
        _take_back_first(lease)
        return
    site = Site.get()
    choice.mark_outdated(lease, site)
    if lease.payload.get("retry"):
        with lease.committing():
            Text.objects.filter(stage=Stage.DONE, method="").update(stage=Stage.TO_ANALYZE)
            Chunk.objects.filter(pk=lease.chunk.pk).update(payload={})
    if not Text.objects.waiting().exists():
        _follow_catalog(lease, site)
    if Text.objects.waiting().exists():
        for ids in bulk.batched(
            list(Text.objects.waiting().values_list("pk", flat=True)), _ROWS_A_WRITE
        ):
            with lease.committing():
                queue.plan_analysis(lease.job_id, ids)
        lease.release(attempts=0)
    else:
        _publish(lease)


_STOPPED = Q(standing=Import.Standing.ARRIVING) & ~Q(job__state__in=Job.ACTIVE)


def _unsettled() -> QuerySet[Import]:
    """Imports and undos that stopped halfway."""
    return Import.objects.filter(_STOPPED | Q(standing=Import.Standing.LEAVING))


def give_up_stopped() -> list[int]:
    """Marks those imports as leaving. One that is resumed after this starts again from its first row."""
    stopped = list(Import.objects.filter(_STOPPED))
    for source in stopped:
        Import.objects.filter(pk=source.pk).update(standing=Import.Standing.LEAVING)
        source.forget_counts()
        if source.job:
            source.job.chunks.all().delete()
            for step, payload in queue.import_steps(source.pk):
                queue.add(source.job.pk, step, payload)
    return [source.pk for source in stopped]


def _take_back_first(lease: Lease) -> None:
    with lease.committing():
        give_up_stopped()
        for source in _unsettled():
            queue.add(lease.job_id, queue.Step.UNDO, {"import": source.pk})
        lease.release(attempts=0)


def _follow_catalog(lease: Lease, site: Site) -> None:
    has_changed = site.linked_version != site.catalog_version
    with_new_terms = (
        Total.objects.exclude(change=0).filter(kind=Kind.TERM).values("product__category")
    )
    for category in (
        Category.objects.all() if has_changed else Category.objects.filter(pk__in=with_new_terms)
    ):
        _discover(lease, category)
    if has_changed:
        _count_again(lease, set(_tied_otherwise(site)))
        with lease.committing():
            Site.objects.update(linked_version=site.catalog_version)


def _count_again(lease: Lease, text_ids: set[int]) -> None:
    for ids in bulk.batched(text_ids, _ROWS_A_WRITE):
        with lease.committing():
            Text.objects.filter(pk__in=ids).count_again()


def _discover(lease: Lease, category: Category) -> None:
    products = category.products.values("pk")
    totals = Total.objects.filter(product__in=products, kind=Kind.TERM).values_list("feature")
    found = discover(dict(totals.annotate(texts=Sum(F("count") + F("change"))).filter(texts__gt=0)))
    changed = {
        term
        for term, _ in set(found.items())
        ^ set(category.feature_terms.values_list("term", "feature"))
    }
    if changed:
        votes = Vote.objects.filter(product__in=products, kind=Kind.TERM, feature__in=changed)
        with lease.committing():
            category.feature_terms.all().delete()
            FeatureTerm.objects.bulk_create(
                FeatureTerm(category=category, term=t, feature=f) for t, f in found.items()
            )
            Text.objects.filter(pk__in=votes.values("text")).count_again()


def _tied_otherwise(site: Site) -> Iterator[int]:
    """The texts with a mention that today's catalog ties to another product."""
    matcher = names.matcher(site)

    @cache
    def tie(words: str, is_rival: bool, at_hand: tuple[int, ...]) -> int | None:
        return Linker(matcher, at_hand).product(findings.Mention(words, (0, 0), is_rival))

    for first in range(
        0, (Mention.objects.aggregate(last=Max("pk"))["last"] or 0) + 1, _MENTIONS_A_READ
    ):
        page = Mention.objects.filter(pk__gte=first, pk__lt=first + _MENTIONS_A_READ)
        rows = list(
            page.values_list(
                "text", "words", "is_rival", "product_id", "text__listing", "text__thread"
            )
        )
        subjects = Subjects((listing, thread) for *_, listing, thread in rows)
        for text, words, is_rival, product, listing, thread in rows:
            if tie(words, is_rival, subjects(listing, thread)) != product:
                yield text


def _publish(lease: Lease) -> None:
    with lease.committing() as site:
        is_whole = (
            site.linked_version == site.catalog_version and not Text.objects.waiting().exists()
        )
        if not is_whole or queue.changing_texts().exists() or _unsettled().exists():
            lease.release(timedelta(seconds=0.1), attempts=0)
            return
        ledger.publish(site)
        Import.objects.filter(standing=Import.Standing.ARRIVING).update(
            standing=Import.Standing.SETTLED
        )
    for source in Import.objects.filter(job=lease.job_id):
        source.discard_file()
    _clear_dead_votes(site.generation)
    job = Job.objects.get(pk=lease.job_id)
    failure = (job.result or {}).get("failure")
    with lease.committing(done=not failure):
        if failure:
            lease.release(payload={"retry": True})
            Job.objects.filter(pk=job.pk).update(result=None)
            message = f"Some texts could not be analyzed, and are counted as such. All others are done. {failure}"
            queue.end(job.pk, Job.State.FAILED, message)


def _clear_dead_votes(generation: int) -> None:
    dead = Vote.objects.filter(died__isnull=False, died__lte=generation)
    while dead.exists():
        with writing():
            Vote.objects.filter(pk__in=dead.values("pk")[:_ROWS_A_WRITE]).delete()
