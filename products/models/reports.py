from django.conf import settings
from django.db import models
from django.urls import reverse

from products.models.jobs import Job


class ReportSet(models.Model):
    """A saved choice of products, period and filters."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="report_sets")
    name = models.CharField(max_length=100)
    choices = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["owner", "name"], name="one_report_set"),)

    def __str__(self) -> str:
        return self.name


class Report(models.Model):
    """A frozen snapshot. Its files lie in storage under reports/<id>/."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="reports"
    )
    title = models.TextField()
    choices = models.JSONField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    snapshot = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])


class Token(models.Model):
    """An API token. It has its owner's rights."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
