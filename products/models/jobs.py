from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELED = "canceled", _("Canceled")

    ACTIVE = (State.QUEUED, State.RUNNING)

    title = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def question(self) -> str:
        """What an import stopped to ask. Its error adds the flags that answer it."""
        asked: str = (self.result or {}).get("question", "")
        return asked if self.error.startswith(asked) else ""

    @property
    def state_name(self) -> str:
        return "Needs an answer" if self.question else self.get_state_display()

    @property
    def can_resume(self) -> bool:
        return self.state in {self.State.FAILED, self.State.CANCELED}


class Chunk(models.Model):
    """A short piece of a job that is harmless to repeat. Whoever holds its lease may commit it."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    step = models.SmallIntegerField(help_text="See products.jobs.queue.Step.")
    payload = models.JSONField(default=dict)
    size = models.PositiveIntegerField(default=0, help_text="The texts in it.")
    is_done = models.BooleanField(default=False)
    holder = models.CharField(max_length=32, blank=True)
    free_at = models.DateTimeField(
        default=timezone.now, help_text="When its lease or its pause ends."
    )
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = (
            models.Index(fields=["step", "id"], name="chunk_open", condition=Q(is_done=False)),
        )

    def __str__(self) -> str:
        return f"{self.step} {self.pk}"


class Worker(models.Model):
    name = models.CharField(max_length=200, unique=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
