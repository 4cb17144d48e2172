import csv
import io
import json
import re
import zipfile

import pytest
from django.core.files.storage import default_storage
from pptx import Presentation
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from products.imports import erasure
from products.models import Report, Text
from products.reports import formats, jobs, snapshot
from products.reports.choices import Choices
from tests.products.helpers import command, json_lines, load, reviews, work

PAIR = ["Nuvora N5", "Tavrix T3"]


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def pdf_text(file):
    return " ".join(page.extract_text() for page in PdfReader(file).pages)


def slide_cells(path):
    tables = (
        shape.table
        for slide in Presentation(path).slides
        for shape in slide.shapes
        if shape.has_table
    )
    return [[cell.text for cell in row.cells] for table in tables for row in table.rows]


def test_page_api_and_all_four_formats_give_the_same_numbers(client, demo, tmp_path):
    for extension in formats.FORMATS:
        command("report", *PAIR, "--output", tmp_path / f"r.{extension}")
    answer = client.get("/api/v1/compare/nuvora-n5/tavrix-t3").json()
    assert answer == json.loads(command("compare", *PAIR, "--json"))
    expected = [
        list(tally.values()) for row in answer["features"] for tally in row["by_product"].values()
    ]
    page = client.get("/compare/nuvora-n5/tavrix-t3/")
    assert (
        client.get("/compare/nuvora-n5/tavrix-t3/?format=csv").getvalue()
        == (tmp_path / "r.csv").read_bytes()
    )
    table, book = (
        list(csv.reader(io.StringIO((tmp_path / "r.csv").read_text("utf-8-sig")))),
        sheets(tmp_path / "r.xlsx"),
    )
    for rows in (table, book["Feature by feature"]):
        assert [
            [None if cell == "" else float(cell) for cell in row[2:8]] for row in rows[1:]
        ] == expected
    assert len(book["Opinions"]) - 1 == sum(sum(numbers[:3]) for numbers in expected)
    pdf, slides = pdf_text(tmp_path / "r.pdf"), repr(slide_cells(tmp_path / "r.pptx"))
    for row in answer["features"]:
        on_page = re.search(
            rf'<tbody data-feature="{row["feature"]}">(.*?)</tbody>', page.text, re.DOTALL
        )[1]
        tallies = row["by_product"].values()
        assert re.findall(r">(\d+)</(?:a|span)></td>", on_page) == [
            str(t[name]) for t in tallies for name in ("positive", "negative", "neutral")
        ]
        for tally in (t for t in tallies if t["positive"] + t["negative"] >= 10):
            fraction = f"{tally['positive']}/{tally['positive'] + tally['negative']}"
            assert fraction in pdf and fraction in slides
    chart = next(
        shape.chart
        for slide in Presentation(tmp_path / "r.pptx").slides
        for shape in slide.shapes
        if shape.has_chart
    )
    assert chart.plots[0].series[0].values == pytest.approx(
        [product["share"] for product in answer["products"]], abs=1e-4
    )


@pytest.mark.parametrize("language", ["en", "ar", "ur"])
def test_users_text_stays_text_in_every_format(tmp_path, language):
    name = '=SUM(A1) #read("/x") *b* <i>\x07 جوال'
    load(
        reviews(name, *["=1+1 The battery is great #panic() \x0b\x1b"] * 12)
        + reviews("B2", *["The battery is bad."] * 12)
    )
    for extension in formats.FORMATS:
        command("report", name, "B2", "--lang", language, "--output", tmp_path / f"r.{extension}")
    assert "#panic()" in pdf_text(tmp_path / "r.pdf")
    assert "'=SUM(A1)" in (tmp_path / "r.csv").read_text("utf-8-sig")
    with zipfile.ZipFile(tmp_path / "r.pptx") as deck:
        books = [
            io.BytesIO(deck.read(member)) for member in deck.namelist() if member.endswith(".xlsx")
        ]
    for book in map(zipfile.ZipFile, (tmp_path / "r.xlsx", *books)):
        assert not any(
            b"<f>" in book.read(member) for member in book.namelist() if "worksheets" in member
        )
    assert "=SUM(A1)" in repr(sheets(tmp_path / "r.xlsx")) and "=SUM(A1)" in repr(
        slide_cells(tmp_path / "r.pptx")
    )


def test_real_change_is_told_from_noise_and_the_costliest_complaint_comes_first():
    def rows(count, text, stars, day):
        return [
            {
                "product": "Pixel 8",
                "text": text,
                "rating": stars,
                "date": day,
                "review id": f"{day}{text}{n}",
            }
            for n in range(count)
        ]

    old = rows(30, "The battery is great.", 5, "2026-02-01") + rows(
        15, "The screen is bad.", 4, "2026-02-01"
    )
    load(
        json_lines(
            *old,
            *rows(30, "The battery is terrible.", 1, "2026-05-01"),
            *rows(15, "The screen is bad.", 4, "2026-05-01"),
        )
    )
    frozen, _ = snapshot.take(
        Choices(["Pixel 8"], filters={"since": "2026-04-01", "until": "2026-06-30"})
    )
    assert {change.feature: change.is_real for change in frozen.periods.changes} == {
        "overall": True,
        "battery": True,
        "display": False,
    }
    assert frozen.fixes[0] == snapshot.Fix("battery", 30, 3, 2)


def test_a_stored_report_is_frozen_but_an_erased_text_leaves_it(marketer):
    load(reviews("Pixel 8", "The battery is great, says the zebra.", "The screen is bad."))
    report = jobs.start(Choices(["Pixel 8"]), marketer)
    work()

    def held():
        book = zipfile.ZipFile(default_storage.open(jobs.file_name(report, "xlsx")))
        parts = (
            pdf_text(default_storage.open(jobs.file_name(report, "pdf"))),
            b"".join(map(book.read, book.namelist())),
            Report.objects.get().snapshot,
        )
        return ["zebra" in str(part) for part in parts], default_storage.open(
            jobs.file_name(report, "csv")
        ).read()

    quoted, numbers = held()
    assert quoted == [True] * 3
    load(reviews("Pixel 8", "The battery is bad."))
    erasure.erase_text(Text.objects.first())
    work()
    assert held() == ([False] * 3, numbers)


def test_the_builder_saves_a_set_for_next_time(client, marketer, demo):
    client.force_login(marketer, "django.contrib.auth.backends.ModelBackend")
    page = client.post(
        "/reports/",
        {
            "focus": PAIR[0],
            "rival": [PAIR[1], ""],
            "since": "2026-07-01",
            "written_in": "ar",
            "set_name": "Quarterly",
        },
    ).url
    work()
    assert "report.pptx" in client.get(page).text
    assert all(
        f'value="{value}"' in client.get("/reports/?set=Quarterly").text
        for value in (*PAIR, "2026-07-01")
    )
    assert (
        "No one product is called"
        in client.post("/reports/", {"focus": "Nothing", "written_in": "en"}).text
    )


def test_a_whole_category(demo):
    assert [
        product.name
        for product in snapshot.take(Choices(["Orlix S2"], "Vacuum cleaners"))[0].summary.products
    ][::2] == ["Orlix S2", "Zefira A4"]


def test_a_name_wider_than_its_column_wraps_in_the_pdf(tmp_path):
    name = "W" * 40
    load(reviews("A1", *["The battery is great."] * 12) + reviews(name, *["Bad battery."] * 12))
    command("report", "A1", name, "--output", tmp_path / "r.pdf")
    lines = "\n".join(page.extract_text() for page in PdfReader(tmp_path / "r.pdf").pages)
    assert any(5 < line.count("W") < len(name) for line in lines.splitlines())
