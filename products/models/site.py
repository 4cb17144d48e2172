import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import models, transaction


def new_secret() -> str:
    return secrets.token_urlsafe(32)


class Site(models.Model):
    """The one row of settings and counters that every process must agree on."""

    salt = models.CharField(max_length=64, default=new_secret)
    # Votes are written for the next generation, and shown once it is published.
    generation = models.PositiveIntegerField(default=0)
    # Changes whenever a product's names do, so that each process knows when its matcher is stale.
    catalog_version = models.CharField(max_length=64, default=new_secret)
    linked_version = models.CharField(max_length=64, default="")
    methods = models.JSONField(
        default=dict, help_text="The method for each language, if not the default."
    )
    urdu_words = models.JSONField(
        default=dict, help_text="Staff's additions to the Urdu lexicon, with their signs."
    )
    analyzed_with = models.JSONField(
        default=dict, help_text="The method and version for each language."
    )
    setup_token = models.CharField(max_length=64, blank=True, help_text="Hashed.")
    was_served = models.BooleanField(default=False)
    accepted_youtube_terms = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Generation {self.generation}"

    @classmethod
    def get(cls) -> "Site":
        return cls.objects.get_or_create(pk=1)[0]


@contextmanager
def writing() -> Iterator[Site]:
    """A transaction in which nobody else changes texts, the catalog or votes.

    SQLite allows one writer anyway. The lock gives PostgreSQL the same simple rule.
    """
    with transaction.atomic():
        yield Site.objects.select_for_update().get_or_create(pk=1)[0]
