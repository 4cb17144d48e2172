from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    """An app so that its commands are found, and so that every process knows the Celery app."""

    name = "config"

    def ready(self) -> None:
        import_module("config.celery")
