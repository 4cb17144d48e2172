import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from products import accounts
from products.models import Token
from tests.products.helpers import load, reviews, work


@pytest.fixture
def api():
    secret = accounts.new_token(User.objects.create_user("admin", is_staff=True), "test")
    assert secret not in repr(list(Token.objects.values()))
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


def test_from_an_upload_to_a_report(api):
    crawl = SimpleUploadedFile("a.jsonl", reviews("Pixel 8", "The battery is great.", "").encode())
    started = api.post("/api/v1/imports", {"file": crawl, "category": "Phones"})
    assert started.status_code == 202
    work()
    found = api.get(f"/api/v1/imports/{started.json()['id']}").json()
    assert (
        found["counts"]["new"],
        found["counts"]["rejected"],
        api.get(f"/api/v1/jobs/{found['job']['id']}").json()["state"],
    ) == (1, 1, "done")
    evidence = api.get("/api/v1/products/pixel-8/evidence?feature=battery&value=1").json()
    assert (evidence["count"], evidence["items"][0]["target"]) == (1, [4, 11])
    report = api.post("/api/v1/reports", {"products": ["Pixel 8"]}, "application/json").json()
    work()
    assert api.get(f"/api/v1/reports/{report['id']}/pdf").getvalue().startswith(b"%PDF")


def test_lists_are_paged(client):
    load("".join(reviews(f"Model {number}", "Good") for number in range(5)))
    page = client.get("/api/v1/products?limit=2&offset=4").json()
    assert (page["count"], [item["slug"] for item in page["items"]]) == (5, ["model-4"])


def test_analyze(client):
    answer = client.post(
        "/api/v1/analyze",
        {"text": "The body is fragile.", "product": "X1", "method": "hedges"},
        "application/json",
    ).json()
    assert (answer["score"], answer["opinions"][0]["product"]) == (-0.625, "X1")


@pytest.mark.parametrize(
    ("method", "url", "body", "status"),
    [
        ("GET", "nothing", "", 404),
        ("GET", "products/none", "", 404),
        ("GET", "compare/one", "", 400),
        ("GET", "products?limit=x", "", 400),
        ("DELETE", "products", "", 405),
        ("POST", "analyze", "{", 400),
        ("POST", "analyze", '{"text": "a", "method": "b"}', 400),
        ("GET", "jobs", "", 401),
    ],
)
def test_every_error_has_one_shape(client, method, url, body, status):
    response = client.generic(method, f"/api/v1/{url}", body, "application/json")
    assert (
        response.status_code,
        response.json()["error"]["status"],
        bool(response.json()["error"]["message"]),
    ) == (status, status, True)


def test_a_revoked_token_is_refused_even_where_none_is_needed(api):
    assert api.get("/api/v1/jobs").status_code == 200
    Token.objects.all().delete()
    assert [api.get(f"/api/v1/{url}").status_code for url in ("jobs", "products")] == [401, 401]


def test_a_browsers_session_cannot_write(staff):
    assert staff.post("/api/v1/reports", {}, "application/json").status_code == 401


def test_the_rate_limit(client, settings, monkeypatch):
    settings.REQUESTS_A_MINUTE = 2
    monkeypatch.setattr("products.views.throttle.time.time", lambda: 0)
    assert [client.get("/api/v1/products").status_code for _ in range(3)] == [200, 200, 429]


def test_the_docs_are_served_locally(client):
    page = client.get("/api/v1/docs").text
    assert ("swagger-ui" in page, "https://" in page) == (True, False)
