"""Erases texts for good. Hashed markers keep them out of later imports."""

from typing import Any

from django.db import connection, transaction
from django.db.models import Q

from products.counting import identity, ledger, removal
from products.imports import rejects
from products.jobs import queue
from products.models import Erasure, Import, Job, Report, Text, writing


def erase_text(text: Text) -> Job:
    return _erase(Q(pk=text.pk), None)


def erase_writer(writer: str) -> Job:
    return _erase(Q(writer=writer), writer)


def _erase(which: Q, writer: str | None) -> Job:
    """A text's copies go with it, since they hold the same words."""
    with writing() as site:
        copied = Text.objects.filter(which, copy_key__isnull=False).values("copy_key")
        texts = list(Text.objects.filter(which | Q(copy_key__in=copied)))
        ids, words = [text.pk for text in texts], [identity.words_of(text.body) for text in texts]
        by_words = map(identity.erasure_marker, words, (text.writer for text in texts))
        markers = {*(text.identity for text in texts), *filter(None, [*by_words, writer])}
        Erasure.objects.bulk_create(
            (Erasure(marker=marker) for marker in markers), ignore_conflicts=True
        )
        rejects.erase(markers, words)
        ledger.withdraw(site, ids)
        removal.delete(site, ids)
        job = queue.create("Erase texts", [*scrubs([*ids, *markers]), (queue.Step.SETTLE, {})])
        transaction.on_commit(_empty_the_log)
    for idle in Import.objects.exclude(file="").exclude(job__state__in=Job.ACTIVE):
        idle.discard_file()
    return job


def scrubs(markers: list[int | str]) -> list[tuple[queue.Step, dict[str, Any]]]:
    """The steps that take texts, by their ids or markers, out of stored reports."""
    reports = Report.objects.values_list("pk", flat=True) if markers else []
    return [(queue.Step.REPORT, {"report": pk, "erased": markers}) for pk in reports]


def _empty_the_log() -> None:
    """SQLite's write-ahead log holds pages as they were before."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
