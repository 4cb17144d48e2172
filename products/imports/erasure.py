"""Erases texts for good. Hashed markers keep them out of later imports."""

from django.db.models import Q

from products.counting import ledger, removal
from products.imports import identity
from products.jobs import queue
from products.models import Erasure, Import, Job, Reject, Report, Text, writing


def erase_text(text: Text) -> Job:
    return _erase(Q(pk=text.pk), None)


def erase_writer(writer: str) -> Job:
    return _erase(Q(writer=writer), writer)


def _erase(which: Q, writer: str | None) -> Job:
    """A long text's copies go with it, since they hold the same words."""
    with writing() as site:
        copied = Text.objects.filter(which, copy_key__isnull=False).values("copy_key")
        texts = list(Text.objects.filter(which | Q(copy_key__in=copied)))
        ids = [text.pk for text in texts]
        by_words = (identity.erasure_marker(identity.words_of(text.body)) for text in texts)
        markers = {*(text.identity for text in texts), *filter(None, [*by_words, writer])}
        Erasure.objects.bulk_create(
            (Erasure(marker=marker) for marker in markers), ignore_conflicts=True
        )
        quoted = Q(cells__text__in=[text.body for text in texts]) | (
            Q(cells__writer_hash=writer) if writer else Q()
        )
        Reject.objects.filter(quoted).update(cells={})
        reports = Report.objects.values_list("pk", flat=True)
        ledger.withdraw(site, ids)
        removal.delete(site, ids)
        scrubs = [(queue.Step.REPORT, {"report": pk, "erased": ids}) for pk in reports]
        job = queue.create("Erase texts", [*scrubs, (queue.Step.SETTLE, {})])
    for idle in Import.objects.exclude(file="").exclude(job__state__in=Job.ACTIVE):
        idle.discard_file()
    return job
