import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.journeys.processes import SAMPLES, Site

COMPARE = "/compare/nuvora-n5/tavrix-t3/"
expect.set_options(timeout=60_000)


def test_an_admin_uploads_a_crawl_and_a_shopper_opens_a_quote(site, page):
    server = site.serve()
    page.goto(re.search(r"http\S+/setup/\S+", site.log.read_text())[0])
    page.get_by_label("Username").fill("admin")
    for field in page.locator("[type=password]").all():
        field.fill("a long pass phrase")
    page.get_by_role("button", name="Save").click()
    page.get_by_label("File").set_input_files(SAMPLES / "phones.jsonl")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#state")).to_have_text("Done")
    expect(page.locator("#new")).to_have_text("340")
    page.get_by_role("searchbox").fill("nuvora n5 vs t3")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text(re.compile("Nuvora N5 leads on [^.]*battery"))
    number = page.locator("[data-feature=battery] td:nth-of-type(2) a").first
    number.click()
    expect(page.locator("dialog [data-count]")).to_have_attribute("data-count", number.inner_text())
    expect(page.locator("dialog mark.target").first).to_contain_text(
        re.compile("batter|charg", re.IGNORECASE)
    )
    page.get_by_role("link", name="Whole text and replies").first.click()
    expect(page.get_by_role("heading", name="How it was read")).to_be_visible()
    server.terminate()
    assert server.wait(20) == 0
    assert "Traceback" not in site.log.read_text()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo")) as site:
        site.serve("--demo", "--no-worker")
        yield site


def assert_is_usable(page):
    page.wait_for_load_state()
    expect(page.locator(".chart:not(:has(svg))")).to_have_count(0)
    assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth"), page.url
    violations = Axe().run(page).response["violations"]
    assert [
        (page.url, v["id"], v["nodes"][0]["html"])
        for v in violations
        if v["impact"] in {"serious", "critical"}
    ] == []


@pytest.mark.parametrize(
    ("language", "direction", "scheme"),
    [("en", "ltr", "dark"), ("ar", "rtl", "light"), ("ur", "rtl", "light")],
)
def test_a_shopper_on_a_phone(demo, page, language, direction, scheme):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{demo.url}/?lang={language}")
    assert_is_usable(page)
    page.get_by_role("searchbox").press_sequentially("تافريكس")
    page.locator(".suggestions a", has_text="Tavrix T3").click()
    expect(page.locator("html")).to_have_attribute("dir", direction)
    assert_is_usable(page)
    page.locator('a[href="/compare/tavrix-t3/nuvora-n5/"]').click()
    assert_is_usable(page)
    assert bool(
        re.search("[a-z]{3}", re.sub("Nuvora|Tavrix", "", page.locator(".answer").inner_text()))
    ) == (language == "en")
    page.locator("[name=w-battery]").select_option("3")
    expect(page.locator("#fit .headline")).to_contain_text("Nuvora N5")
    expect(page).to_have_url(re.compile("w-battery=3"))
    page.locator(".chart .point").first.click(force=True)
    expect(page.locator("dialog blockquote").first).to_have_attribute("lang", re.compile(language))
    assert_is_usable(page)
    page.keyboard.press("Escape")
    page.locator("summary").first.press("Enter")
    page.locator("[name=language]").select_option("ar")
    page.locator("details[open] button.primary").press("Enter")
    expect(page).to_have_url(re.compile("w-battery=3.*language=ar"))
    for path in ("/categories/phones/", "/try/", "/login/"):
        page.goto(demo.url + path)
        assert_is_usable(page)


def test_without_javascript(demo, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto(demo.url + COMPARE)
    expect(page.locator(".headline").first).to_contain_text("Overall")
    page.locator("[data-feature=battery] a").first.click()
    expect(page.locator("main blockquote").first).to_be_visible()
    page.close()


def test_the_samples_are_loaded_only_into_a_new_data_folder(site):
    server = site.serve("--no-worker")
    server.terminate()
    server.wait()
    site.serve("--demo", "--no-worker")
    assert "There are no reviews here yet" in site.get("/")
