"""Real processes: Tarjih's own, and the PostgreSQL, Redis and Chromium that it meets."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.journeys.processes import Postgres, Redis, Site


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "home") as site:
        yield site


def needs(program, package):
    if not program:
        pytest.skip(f"Install {package} to run this test.")


@pytest.fixture(scope="session")
def postgres():
    needs(Postgres.programs(), "PostgreSQL")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    needs(shutil.which("redis-server"), "Redis")
    with Redis() as server:
        yield server


@pytest.fixture
def large_site(tmp_path, postgres, redis):
    with Site(
        tmp_path / "large", DATABASE_URL=postgres.new_database(), CELERY_BROKER_URL=redis.url
    ) as site:
        yield site


@pytest.fixture(params=["site", "large_site"])
def either_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    needs(program, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"], env=dict(os.environ)
        )


@pytest.fixture
def page(browser):
    """Fails the test on any console error, and on any request to another site."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "request",
        lambda request: (
            request.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(request.url)
        ),
    )
    page.set_default_timeout(60_000)
    yield page
    page.close()
    assert faults == []
