import re

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import get_resolver

from products import accounts
from products.api.root import api
from products.models import Import, Text
from products.reports import jobs as reports
from products.reports.choices import Choices
from tests.products.helpers import load, reviews, table, work

BACKEND = "django.contrib.auth.backends.ModelBackend"
PASSWORD = "a long pass phrase"
OPEN = (
    "search/",
    "categories/",
    "products/",
    "compare/",
    "texts/",
    "sitemap",
    "try/",
    "logout/",
    "api/v1/products",
    "api/v1/compare",
    "api/v1/analyze",
)
ALWAYS_OPEN = ("healthz", "login/", "setup/", "password/")
FOR_MARKETING = ("reports/", "tokens/", "api/v1/reports")


def every_url():
    """Each route with its methods. Whatever is not listed above as open must be for staff."""
    for route in (str(pattern.pattern) for pattern in get_resolver().url_patterns):
        if route != "api/v1/":
            yield from ((method, route) for method in ("GET", "POST"))
    for path, operations in api.get_openapi_schema(path_prefix="api/v1/")["paths"].items():
        yield from ((method.upper(), path.lstrip("/")) for method in operations)


def is_refused(user, method, route):
    client, headers = Client(), {}
    if user:
        client.force_login(user, BACKEND)
        headers = {"Authorization": f"Bearer {accounts.new_token(user, 'test')}"}
    url = (
        re.sub(r"<int:\w+>|\{pk\}", "987654", route)
        .replace("{action}", "cancel")
        .replace("{extension}", "pdf")
    )
    response = client.generic(method, "/" + re.sub(r"<[^>]+>|\{\w+\}", "x", url), headers=headers)
    return response.status_code in {401, 403} or response.headers.get("Location", "").startswith(
        "/login/?next="
    )


@pytest.mark.parametrize("is_private", [False, True])
def test_everyone_reaches_only_what_they_should(marketer, settings, is_private):
    settings.PRIVATE = is_private
    admin, nobody = (
        User.objects.create_user("admin", is_staff=True),
        User.objects.create_user("nobody"),
    )
    for method, route in every_url():
        is_open = not route or route.startswith(OPEN + ALWAYS_OPEN)
        expected = [
            route.startswith(ALWAYS_OPEN) or (is_open and not is_private),
            is_open,
            is_open or route.startswith(FOR_MARKETING),
            True,
        ]
        assert [
            not is_refused(user, method, route) for user in (None, nobody, marketer, admin)
        ] == expected, (method, route)


def test_only_its_owner_and_staff_reach_a_report(marketer, staff):
    load(reviews("Pixel 8", "Good"))
    report = reports.start(Choices(["Pixel 8"]), marketer)
    work()
    for user, status in (
        (marketer, 200),
        (accounts.invite("other", False), 404),
        (User.objects.get(is_staff=True), 200),
    ):
        staff.force_login(user, BACKEND)
        urls = (
            f"/reports/{report.pk}/",
            f"/reports/{report.pk}/report.pdf",
            f"/api/v1/reports/{report.pk}",
            f"/api/v1/reports/{report.pk}/csv",
        )
        assert [staff.get(url).status_code for url in urls] == [status] * 4


def test_the_setup_link_makes_one_admin_once(client):
    stale, link = accounts.setup_link(), accounts.setup_link()
    form = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
    assert [client.post(url, form).status_code for url in (stale, link, link)] == [404, 302, 404]
    assert (User.objects.get().is_staff, accounts.setup_link()) == (True, None)


def test_an_invitation_works_once(staff):
    link, guest = (
        re.search(
            r'id="link">([^<]+)',
            staff.post("/staff/people/", {"invite": "", "username": "analyst"}).text,
        )[1],
        Client(),
    )
    guest.post(guest.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    guest.post("/login/", {"username": "analyst", "password": PASSWORD})
    assert [guest.get(url).status_code for url in ("/reports/", "/staff/imports/")] == [200, 403]
    assert "has been used" in Client().get(link).text


def test_guessing_passwords_is_throttled(client):
    User.objects.create_user("admin", password=PASSWORD)
    for _ in range(5):
        client.post("/login/", {"username": "admin", "password": "guess"})
    assert client.post("/login/", {"username": "admin", "password": PASSWORD}).status_code == 429


def test_safe_defaults(client):
    assert (settings.HOME / "secret-key").stat().st_mode & 0o777 == 0o600
    assert "default-src 'self'" in client.get("/")["Content-Security-Policy"]
    assert Client(enforce_csrf_checks=True).post("/login/").status_code == 403
    assert client.generic("POST", "/staff/imports/", b"x", CONTENT_LENGTH=10**7).status_code == 413


def test_an_admin_maps_columns_on_the_preview_page(staff):
    crawl = SimpleUploadedFile(
        "odd.csv", table(["thing", "blurb"], ["Pixel 8", "Fine so far"]).encode()
    )
    page = staff.post("/staff/imports/", {"file": crawl}).url
    work()
    assert all(
        part in staff.get(page).text
        for part in (
            "Needs an answer",
            "hold the review&#x27;s text",
            "Fine so far",
            'name="column-text"',
        )
    )
    answers = {"column-text": "blurb", "column-product": "thing"}
    for form, stored in ((answers | {"dry_run": ""}, 0), (answers, 1)):
        staff.post(page, form)
        work()
        assert (Import.objects.get().new, Text.objects.count()) == (1, stored)
