import pytest

from products.catalog import editing, names, suggestions, titles
from products.errors import InputError
from products.imports import history
from products.models import CatalogChange, Category, Listing
from tests.products.helpers import (
    LONG,
    assert_totals_are_true,
    json_lines,
    load,
    reviews,
    summary,
    totals,
    work,
)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (
            "Apple iPhone X",
            [
                "Apple iPhone X, 256GB, Silver - For AT&T (Renewed)",
                'Apple iPhone X, Unlocked 5.8", 64GB - Space Gray',
                "iPhone X",
            ],
        ),
        (
            "Samsung Galaxy S24",
            [
                "SAMSUNG Galaxy S24 Cell Phone, 256GB Onyx Black",
                "Galaxy S24 (Renewed)",
                "galaxy s24 - black",
                "Samsung Galaxy S24 5G",
                "Brand New Samsung Galaxy S24 8/256 5G PTA Approved",
                "سامسونج جالكسي S24 ثنائي الشريحة، 256 جيجابايت، أسود",
            ],
        ),
        ("Samsung Galaxy S24+", ["Samsung Galaxy S24+ 512GB", "Galaxy S24 Plus"]),
        ("Samsung Galaxy A15 5G", ["Samsung Galaxy A15, 128GB, 5G, Blue", "Galaxy A15 5G 64GB"]),
        (
            "Motorola Moto G7",
            ["Motorola Moto G7 XT1962-4 64GB Dual SIM", "Moto G7 – Unlocked – 64 GB"],
        ),
    ],
)
def test_one_model_in_any_color_capacity_carrier_or_condition_is_one_product(name, spellings):
    assert titles.parse(spellings[0]).name == name
    assert len({titles.parse(spelling).key for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Samsung Galaxy, S24, 128GB, Unlocked", "Samsung Galaxy S24"),
        ("Samsung Galaxy - Grand Prime - 8GB Unlocked", "Samsung Galaxy Grand Prime"),
        ("Samsung Galaxy Smartphone S24 Ultra 256GB", "Samsung Galaxy S24 Ultra"),
        ("Samsung Galaxy S24-FE 128GB Unlocked", "Samsung Galaxy S24 FE"),
        ("Samsung Galaxy S24 (Ultra 5G) 256GB", "Samsung Galaxy S24 Ultra"),
        ("Samsung Galaxy S24 (SM-S921B) Plus 256GB", "Samsung Galaxy S24 Plus"),
        ("iPhone 13 (Pro Max) 128GB Unlocked", "iPhone 13 Pro Max"),
        ("Xiaomi Redmi Note 13, 256GB, Pro+ 5G", "Xiaomi Redmi Note 13 Pro+ 5G"),
        ("Apple iPhone XS Gold A1920 64GB Unlocked", "Apple iPhone XS"),
        ("Apple iPhone X, 64GB, Grade A1, US Edition, Unlocked", "Apple iPhone X"),
        ("Pixel 3 64GB XL Unlocked", "Pixel 3 XL"),
        ("Vivo Y200e Pro 5G 256GB Dual SIM", "Vivo Y200e Pro 5G"),
        ("Sony Xperia C6603 16GB Unlocked", "Sony Xperia C6603"),
        ("ZTE Nubia Red Magic 8 Pro 256GB Unlocked", "ZTE Nubia Red Magic 8 Pro"),
        ('Amazon Fire 7 Tablet, Kids Edition, 7" Display, 16GB', "Amazon Fire 7 Kids Edition"),
        ('Moto G7 Play 32GB 5.7" Max Vision LTE', "Moto G7 Play"),
    ],
)
def test_what_tells_the_model_stays_wherever_it_stands(title, name):
    assert titles.parse(title).name == name


def test_different_products_are_never_joined():
    different = [
        *(
            f"Samsung Galaxy {model}, 128GB, Black"
            for model in ("S24", "S24+", "S24 Ultra", "S24 FE", "A24")
        ),
        *(f"Google Pixel {model} 64GB Unlocked" for model in ("3", "3a", "3 XL", "3a XL")),
        *(
            "Case for Samsung Galaxy S24, Black",
            "Samsung Galaxy S24 - Clear Case",
            "Samsung Galaxy S24 - Tempered Glass for Verizon",
            "Samsung Galaxy S24 Verizon Screen Protector",
        ),
        *(
            "Samsung Galaxy A15 128GB LTE",
            "Samsung Galaxy A15 128GB 5G",
            "Moto G 5G 64GB",
            "Moto G5 64GB",
            "ThinkPad T14 Gen 3 512GB",
            "ThinkPad T14 512GB, Gen 4",
            "Moto G (1st Generation) 8GB",
            "Moto G (2nd Generation) 8GB",
            "iPad Pro 11-inch 256GB",
            "iPad Pro 12.9-inch 256GB",
        ),
        *(
            "Kingston 16GB DDR4 RAM",
            "Kingston 64GB DataTraveler",
            "SanDisk Ultra 64GB microSD",
            "SanDisk Ultra 64GB USB Drive",
            "AA Battery",
            "AAA Battery",
            "Pokemon Red",
            "Pokemon Blue",
            "Samsung SSD MZ-V8V1T0 1TB",
            "Samsung SSD MZ-77E1T0 1TB",
        ),
        *(
            "Nokia 3.1 16GB",
            "Nokia 31 16GB",
            "Instant Pot Duo, 6 Quart",
            "Instant Pot Duo, 8 Quart",
        ),
    ]
    assert len({titles.parse(title).key for title in different}) == len(different)


def test_what_is_not_certain_is_only_suggested():
    load(
        "".join(
            reviews(name, "Good")
            for name in (
                *("Galaxy A15", "Galaxy A15 5G", "Galaxy A15 Ultra", "Case for Galaxy A15"),
                *(
                    "JBL Flip 6",
                    "JBL Flip 6 Portable Speaker with 12 Hours of Play",
                    "JBL Charge 6",
                ),
            )
        )
    )
    assert sorted(sorted(p.name for p in pair) for pair in suggestions.suggestions()) == [
        ["Galaxy A15", "Galaxy A15 5G"],
        ["JBL Flip 6", "JBL Flip 6 Portable Speaker with 12 Hours of Play"],
    ]


def undo_last():
    editing.undo(CatalogChange.objects.filter(undone_at=None).last())
    work()


def test_a_merge_is_remembered_redirects_and_can_be_undone(client):
    load(reviews("Alpha One", "Good", LONG) + reviews("Alfa 1", "Bad", LONG))
    before = totals()
    editing.merge(names.find("Alfa 1"), names.find("Alpha One"))
    work()
    assert (summary("Alpha One").reviews, summary("Alpha One").left_out) == (3, {"copy": 1})
    assert client.get("/products/alfa-1/").url == "/products/alpha-one/"
    assert_totals_are_true()
    later = load(reviews("Alfa 1", "Fine"))
    assert summary("Alpha One").reviews == 4
    history.undo(later)
    undo_last()
    assert totals() == before


def test_a_split_holds_through_later_imports_and_can_be_undone():
    crawl = json_lines(*({"asin": asin, "product": "Pixel 8", "text": "Good"} for asin in "AB"))
    load(crawl)
    editing.split(Listing.objects.get(key="id:B"), "Pixel 8 Demo Unit")
    load(crawl)
    assert (summary("pixel-8").reviews, summary("B").name) == (1, "Pixel 8 Demo Unit")
    undo_last()
    assert summary("B").reviews == 2


def test_a_new_name_keeps_old_links_and_old_titles(client):
    load(reviews("Pixel 8", "Good"))
    editing.rename(names.find("Pixel 8"), "Google Pixel Eight")
    load(reviews("Pixel 8", "Bad"))
    assert client.get("/products/pixel-8/").url == "/products/google-pixel-eight/"
    assert summary("Google Pixel Eight").reviews == 2
    undo_last()
    assert client.get("/products/google-pixel-eight/").url == "/products/pixel-8/"


def test_an_alias_ties_old_mentions():
    load(reviews("Pixel 8", "The camera is better than the Nokia X30.") + reviews("Fennec", "Good"))
    editing.add_alias(names.find("Fennec"), "Nokia X30")
    work()
    assert totals()["pixel-8", 2, "camera", 1, "fennec"] == 1
    with pytest.raises(InputError, match="already means"):
        editing.add_alias(names.find("Pixel 8"), "nokia x30")


def test_an_earlier_change_cannot_be_undone_under_a_later_one():
    load(reviews("Pixel 8", "Good"))
    editing.move(names.find("Pixel 8"), "Phones")
    editing.move(names.find("Pixel 8"), "Gadgets")
    with pytest.raises(InputError, match="First undo"):
        editing.undo(CatalogChange.objects.first())
    undo_last()
    assert names.find("Pixel 8").category.name == "Phones"


def test_features_can_be_merged_renamed_and_hidden(client):
    load(
        reviews(
            "Pixel 8",
            "The screen is great and the design is beautiful.",
            "The battery is terrible.",
        )
    )
    category = Category.objects.get()
    editing.edit_feature(category, "design", "", "display", is_hidden=False)
    editing.edit_feature(category, "display", "Looks", "", is_hidden=False)
    editing.edit_feature(category, "battery", "", "", is_hidden=True)
    work()
    assert {name: tally.total for name, tally in summary("Pixel 8").tallies.items()} == {
        "overall": 2,
        "display": 1,
    }
    assert "Looks" in client.get("/products/pixel-8/").text


def test_features_are_discovered_for_a_category(demo):
    assert (
        summary("Bruvo C7").tallies["suction"].share > summary("Orlix S2").tallies["suction"].share
    )
    assert "suction" not in summary("Nuvora N5").tallies


def test_undoing_a_merge_returns_the_listings_that_came_after_it():
    load(reviews("Pixel 8", "Good") + reviews("Pixel 8a", "Bad"))
    editing.merge(names.find("Pixel 8a"), names.find("Pixel 8"))
    load(reviews("Pixel 8a 128GB", "Poor") + reviews("Pixel 8 128GB", "Fine"))
    undo_last()
    assert [summary(name).reviews for name in ("pixel-8", "pixel-8a")] == [2, 2]
    assert_totals_are_true()


def test_undoing_a_split_keeps_what_came_under_the_new_name():
    load(json_lines(*({"asin": asin, "product": "Pixel 8", "text": "Good"} for asin in "AB")))
    editing.split(Listing.objects.get(key="id:B"), "Pixel 8 Demo")
    load(json_lines({"video id": "v", "product": "Pixel 8 Demo", "text": "Bad"}))
    undo_last()
    assert (summary("pixel-8").reviews, summary("pixel-8-demo").comments) == (2, 1)


def test_a_change_of_category_can_be_undone_after_an_import_was():
    load(reviews("Pixel 8", "Good"), category="Toys")
    editing.move(names.find("Pixel 8"), "Phones")
    history.undo(load(reviews("Nord 3", "Good")))
    work()
    undo_last()
    assert names.find("Pixel 8").category.name == "Toys"


def test_staffs_changes_outlast_an_undo_and_hold_when_the_crawl_is_loaded_again():
    titled = {"A": "Alpha One", "B": "Alfa 1", "C": "Beta 2", "D": "Beta 2", "E": "Gamma 3"}
    crawl = json_lines(
        *({"asin": a, "product": t, "text": "The battery is bad"} for a, t in titled.items())
    )
    first = load(crawl, category="Phones")
    editing.merge(names.find("B"), names.find("A"))
    editing.split(Listing.objects.get(key="id:D"), "Beta 2 Demo")
    editing.rename(names.find("E"), "Gamma Three")
    editing.add_alias(names.find("C"), "Fennec")
    editing.edit_feature(Category.objects.get(), "battery", "", "", is_hidden=True)
    work()
    before = totals()
    history.undo(first)
    work()
    assert not totals()
    load(crawl, category="Phones")
    assert (totals(), names.find("Fennec").name) == (before, "Beta 2")
    assert "battery" not in summary("A").tallies
    for _ in range(5):
        undo_last()
    assert [summary(asin).name for asin in titled] == list(titled.values())
