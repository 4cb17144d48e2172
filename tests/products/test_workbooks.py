import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from products.imports import limits, values, workbooks
from products.models import Text
from tests.products.helpers import attempt, load

CELLS = st.one_of(
    st.none(),
    st.text(" a<&\"'\n\r\tش😀_x0D"),
    st.just("_x000D_"),
    st.booleans(),
    st.integers(-(10**9), 10**9),
    st.floats(-1e6, 1e6).map(lambda number: round(number, 2)),
    st.datetimes(datetime(1990, 1, 1), datetime(2050, 1, 1)).map(
        lambda d: d.replace(second=1, microsecond=0)
    ),
)


def book_of(fill, **options):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy"} | options) as book:
        fill(book)
    return data.getvalue()


def sheet_of(book, rows, name=None):
    sheet = book.add_worksheet(name)
    for number, row in enumerate(rows):
        sheet.write_row(number, 0, row)
    return sheet


def filled(rows):
    return {
        (number, at): text
        for number, row in rows
        for at, text in enumerate(values.strings(row))
        if text
    }


@settings(max_examples=40)
@given(st.lists(st.lists(CELLS, max_size=30), max_size=6), st.booleans(), st.booleans())
def test_cells_are_those_that_another_reader_finds(rows, is_inline, is_1904):
    data = book_of(lambda book: sheet_of(book, rows), constant_memory=is_inline, date_1904=is_1904)
    other = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(
        0, load_merged_cells=False
    )
    with workbooks.sheets(io.BytesIO(data)) as sheets:
        assert filled(sheets["Sheet1"]) == filled(enumerate(other.to_python(False), 1))


def test_merged_formatted_and_computed_cells_read_as_they_look():
    def fill(book):
        sheet = sheet_of(book, [["product", "text", "rating"]])
        sheet.merge_range("A2:A3", "Pixel 8", None)
        sheet.write_rich_string("B2", "Very ", book.add_format({"bold": True}), "good")
        sheet.write_formula("C2", "=2+3", None, 5)
        sheet.write("B3", "Bad")
        sheet.write("C3", 0.4, book.add_format({"num_format": "0%"}))
        sheet.write_row("B4", ["Of nothing", 3])
        sheet.write("XFD900000", "A stray note")

    source = load(book_of(fill))
    assert list(Text.objects.order_by("pk").values_list("listing__title", "body", "stars")) == [
        ("Pixel 8", "Very good", 5),
        ("Pixel 8", "Bad", 2),
    ]
    assert source.rejects.get().row == 4


def test_a_long_sheet_loses_no_row_and_sheets_may_name_the_products():
    def fill(book):
        for name in ("Pixel 8", "Galaxy S24"):
            sheet_of(book, [["text"], *([f"Good {n}"] for n in range(1500))], name)

    assert load(book_of(fill), dry_run=True).new == 3000


def with_sheet(change):
    whole = zipfile.ZipFile(
        io.BytesIO(book_of(lambda b: sheet_of(b, [["product", "text"], ["Pixel 8", "Good"]])))
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in whole.namelist():
            archive.writestr(
                name, change(whole.read(name)) if "sheet1" in name else whole.read(name)
            )
    return data.getvalue()


@pytest.mark.parametrize(
    ("cause", "change"),
    [
        ("workbook is damaged", lambda xml: xml[: xml.index(b"</sheetData>")]),
        ("workbook is damaged", lambda xml: xml.replace(b"<v>3</v>", b"<v>99</v>")),
        (
            "larger than",
            lambda xml: xml.replace(b"<v>3", b"<v>" + b" " * 2 * limits.WORKBOOK_ROW_BYTES),
        ),
    ],
)
def test_a_damaged_workbook_names_the_cause_and_changes_nothing(cause, change):
    assert (cause in attempt(with_sheet(change)).job.error, Text.objects.count()) == (True, 0)
