import pytest
from django.contrib.auth.models import User
from django.core.cache import cache

from products import accounts, tasks
from products.imports import samples


@pytest.fixture(autouse=True)
def site(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    cache.clear()


@pytest.fixture
def demo():
    for job in samples.load():
        tasks.finish(job)


@pytest.fixture
def staff(client):
    client.force_login(
        User.objects.create_user("staff", is_staff=True),
        "django.contrib.auth.backends.ModelBackend",
    )
    return client


@pytest.fixture
def marketer():
    return accounts.invite("marketer", is_staff=False)
