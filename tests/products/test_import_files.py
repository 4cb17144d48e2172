"""A file as people really save it gives the same result as a clean one."""

import gzip
import io
import json
import zipfile
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from products.imports import limits
from products.imports.tally import Tally
from products.models import Import, Product, Text
from tests.products.helpers import attempt, json_lines, load, outcomes, table

HEADER = ["product", "rating", "date", "text"]
ROWS = [
    ["Pixel 8", "5", "2026-03-25", 'Great, "really" great;\nbuy it'],
    ["Pixel 8", "1", "2026-04-02", "الشاشة سيئة جدا ولا أنصح بشراء هذا الجهاز"],
]
CLEAN = table(HEADER, *ROWS)
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [
    ("Pixel 8", 5, date(2026, 3, 25), ROWS[0][3]),
    ("Pixel 8", 1, date(2026, 4, 2), ROWS[1][3]),
]


def stored():
    return list(
        Text.objects.order_by("pk").values_list("listing__product__name", "stars", "date", "body")
    )


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return data.getvalue()


def workbook():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("Notes").write("A1", "Exported on Monday")
        sheet = book.add_worksheet()
        sheet.write("A1", "Reviews")
        sheet.write_row(2, 0, HEADER)
        for number, (product, stars, day, text) in enumerate(EXPECTED, 3):
            sheet.write_row(number, 0, [product, stars, None, text])
            sheet.write_datetime(number, 2, day, book.add_format({"num_format": "dd/mm/yyyy"}))
    return data.getvalue()


def with_column(index, *cells):
    return table(
        HEADER,
        *([*row[:index], cell, *row[index + 1 :]] for row, cell in zip(ROWS, cells, strict=True)),
    )


def deflate64():
    packed = bytearray(zipped(a=CLEAN))
    packed[packed.index(b"PK\x01\x02") + 10] = 9
    return bytes(packed)


def without_product(record):
    return {key: value for key, value in record.items() if key != "product"}


SAME = {
    "clean": CLEAN,
    "semicolons": table(HEADER, *ROWS, delimiter=";"),
    "tabs": table(HEADER, *ROWS, delimiter="\t"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1256": CLEAN.encode("cp1256"),
    "title and empty rows": "My reviews, March\n\n"
    + table(HEADER, [], ROWS[0], ["", "", "", ""], ROWS[1], []),
    "repeated header": table(HEADER, ROWS[0], HEADER, ROWS[1]),
    "spelled headers": table([" Product Name", "STAR_RATING", "Review Date", "reviewText "], *ROWS),
    "arabic headers": table(["المنتج", "التقييم", "التاريخ", "نص المراجعة"], *ROWS),
    "urdu headers": table(["پروڈکٹ", "ریٹنگ", "تاریخ", "تبصرہ"], *ROWS),
    "arabic digits": with_column(1, "٥", "۱"),
    "decimal commas": with_column(1, "5,0", "1,0"),
    "stars in words": with_column(1, "5.0 out of 5 stars", "★☆☆☆☆"),
    "stars in Urdu": with_column(1, "5 میں سے 5", "5 میں سے 1"),
    "exponents": with_column(1, "5.000000E+00", "1,00E+00"),
    "json lines under a remark": "# Crawled on Monday\n" + json_lines(*RECORDS),
    "out of ten": with_column(1, "10", "2"),
    "day first": with_column(2, "25/03/2026", "02/04/2026"),
    "month first": with_column(2, "3/25/26", "4/2/26"),
    "dates in words, with times": with_column(
        2, "Mar 25, 2026 11:59 PM", "Thu, 02 Apr 2026 00:05:06 +03:00"
    ),
    "dates in words": with_column(
        2, "Reviewed in the United Kingdom on 25 March 2026", "٢ أبريل ٢٠٢٦"
    ),
    "month first, after other words": with_column(2, "Wed 03/25/2026", "10:30 04/02/2026"),
    "day first, after other words": with_column(2, "Posted on 25.03.2026", "Thu, 2/4/26"),
    "epochs": with_column(2, "1774400000", "1775100000000"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip of two": zipped(a=table(HEADER, ROWS[0]), b=table(HEADER, ROWS[1])),
    "xlsx": workbook(),
    "gzipped xlsx": gzip.compress(workbook()),
    "json lines": json_lines(*RECORDS),
    "json list": json.dumps(RECORDS, indent=2),
    "json envelope": json.dumps({"status": "ok", "data": {"reviews": RECORDS}}, indent=1),
    "json envelope, a review a line": '{"data": [' + "\n,".join(map(json.dumps, RECORDS)) + "]}",
    "under products": json.dumps(
        [
            {
                "name": "Pixel 8",
                "rating": 4.4,
                "description": "A phone",
                "reviews": list(map(without_product, RECORDS)),
            }
        ]
    ),
    "under one product": json.dumps(
        {"reviews": list(map(without_product, RECORDS)), "product": {"name": "Pixel 8"}}, indent=1
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_every_form_gives_the_same_texts(name):
    assert outcomes(load(SAME[name])) == {"new": 2}
    assert stored() == EXPECTED
    assert outcomes(load(CLEAN)) == {"unchanged": 2}


REFUSED = {
    "is empty": b"",
    "has no rows": table(HEADER),
    "is binary": bytes(range(256)) * 20,
    "cut short in the middle of row 2": CLEAN[: CLEAN.index("really") + 3].replace('""', ""),
    "cut short in the middle of line 2": json_lines(*RECORDS)[:-20],
    "JSON is cut short": json.dumps(RECORDS, indent=2)[:-30],
    "archive is cut short": gzip.compress(CLEAN.encode())[:-20],
    "nested more than": '{"a":' * 5000 + "1" + "}" * 5000,
    "times its size": gzip.compress(CLEAN.encode() + b"\n" * 90_000_000),
    "UTF-8 with damaged characters": CLEAN.encode().replace("ش".encode(), b"\xd8", 1),
    "HTML or XML": "<html><body>Sign in</body></html>",
    "“date”, does 02/04/2026 put the day or the month first": with_column(
        2, "03/04/2026", "02/04/2026"
    ),
    "does 03/04/2026 put the day or the month first": with_column(2, "Wed 03/04/2026", ""),
    "put the year, the day or the month first": with_column(2, "26-03-25", "26-04-02"),
    "“rating” go up to 1.": with_column(1, "1.0", "0.2"),
    "packed by a method": deflate64(),
    "“rating” go up to 17": with_column(1, "17", "12"),
    "hold the review's text": table(["product", "blurb"], ["Pixel 8", "Fine"]),
    "The columns are: product, title, author, blurb": table(
        ["product", "title", "author", "blurb"], ["Pixel 8", "Hm", "someone", "Fine"]
    ),
    "names no product": table(["text"], ["Fine"]),
    "the product or the writer": table(["name", "text"], ["someone", "Fine"]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_names_the_cause_and_changes_nothing(cause):
    job = attempt(REFUSED[cause]).job
    assert (job.state, Text.objects.count(), Product.objects.count()) == ("failed", 0, 0)
    assert cause in job.error


def test_a_bad_row_is_rejected_with_its_number_and_reason_and_the_rest_go_in():
    bad = [
        ["Pixel 8", "9 stars out of 5", "", "a"],
        ["Pixel 8", "", "soon", "b"],
        ["Pixel 8", "", "", ""],
        ["", "", "", "c"],
        ["Pixel 8", "", "", "x" * limits.TEXT_CHARACTERS],
    ]
    source = load(
        table(HEADER, ROWS[0], *bad)
        + 'Pixel 8,,,"never closed\nPixel 8,,,one,too many\n'
        + table(ROWS[1])
    )
    assert stored() == EXPECTED
    reasons = [
        "outside the scale",
        "not a date",
        "no text",
        "no product",
        "longer than",
        "never closed",
        "5 cells",
    ]
    assert [
        (reject.row, reason in reject.reason)
        for reject, reason in zip(source.rejects.order_by("row"), reasons, strict=True)
    ] == [(row, True) for row in range(3, 10)]
    assert source.read == 9


def test_a_broken_json_line_is_one_rejected_row():
    source = load(json_lines(RECORDS[0]) + "{oops}\n[1]\n" + json_lines(RECORDS[1]))
    assert (stored(), list(source.rejects.values_list("row", flat=True))) == (EXPECTED, [2, 3])


def test_an_answer_settles_the_date_order():
    load(with_column(2, "03/04/2026", "02/04/2026"), date_order="MDY")
    assert Text.objects.first().date == date(2026, 3, 4)


def test_answers_settle_a_year_that_comes_first_and_a_scale_of_one():
    load(table(HEADER, ["Pixel 8", "0.8", "26-03-25", "Good"]), date_order="YMD", scale=1)
    assert stored() == [("Pixel 8", 4, date(2026, 3, 25), "Good")]


@pytest.mark.parametrize(
    ("cells", "stars"),
    [(["8/10", "9/10", "4"], [4, 4.5, 2]), (["4½", "3 1/2", "#VALUE!"], [4.5, 3.5, None])],
)
def test_a_rating_is_read_with_the_rest_of_its_column(cells, stars):
    load(table(HEADER, *(["Pixel 8", cell, "", "Good"] for cell in cells)))
    assert [row[1] for row in stored()] == stars


def test_a_time_with_dots_is_never_taken_for_the_date():
    load(with_column(2, "March 5, 2024 10.30.15", "2026-04-02"))
    assert {day.year for _, _, day, _ in stored()} <= {2024, 2026}


def test_pythons_nan_in_json_is_a_missing_value_wherever_it_falls():
    rows = [
        {"product": "Pixel 8", "rating": float("nan"), "text": f'{n}": NaN,'} for n in range(4000)
    ]
    load(json.dumps(rows), dry_run=True)
    load(json.dumps(rows[:1]))
    assert stored() == [("Pixel 8", None, None, '0": NaN,')]


def test_a_mapping_is_remembered_for_the_same_headers():
    load(
        table(["thing", "blurb"], ["Pixel 8", "Fine"]),
        columns={"product": "thing", "text": "blurb"},
    )
    assert outcomes(load(table(["Thing", "Blurb"], ["Pixel 8", "Poor"]))) == {"new": 1}


def test_a_long_cell_and_odd_characters_are_stored():
    load(
        json_lines({"product": "Pixel 8", "text": "a\u2028b"})
        + '{"product": "Pixel 8", "text": "nul\\u0000 half\\ud800"}\n'
    )
    load(table(["product", "text"], ["Pixel 8", "word " * 30_000]))
    assert [len(body) for *_, body in stored()] == [3, 8, 149_999]


def test_an_upload_is_deleted_once_it_is_imported(settings):
    load(CLEAN)
    assert not Import.objects.get().file
    assert list(settings.MEDIA_ROOT.glob("uploads/*")) == []


def test_a_spreadsheets_exponents_are_read_in_counts_and_refused_in_ids():
    source = load(
        table(
            ["review id", "product", "text", "helpful"],
            ["a", "Pixel 8", "Good", "1.2E+03"],
            ["1.23457E+11", "Pixel 8", "Bad", ""],
        )
    )
    assert (Text.objects.get().helpful, "rounded the id" in source.rejects.get().reason) == (
        1200,
        True,
    )


def test_utf8_is_never_taken_for_a_code_page():
    load(
        table(["product", "price", "text"], *(["Pixel 8", "₹149", f"Worth ₹{n}"] for n in range(8)))
    )
    assert stored()[0][-1] == "Worth ₹0"


def test_stray_quotes_in_a_tsv_swallow_no_rows():
    load('product\ttext\nPixel 8\t"Good\nPixel 8\tFine\nPixel 8\tBig at 7"\n')
    assert [body for *_, body in stored()] == ['"Good', "Fine", 'Big at 7"']


@given(st.lists(st.lists(st.integers(0, 5))))
def test_a_tally_knows_how_often_each_key_came_before(batches):
    tally, keys = Tally(), [key for batch in batches for key in batch]
    assert [before for batch in batches for before in tally.add(batch)] == [
        keys[:at].count(key) for at, key in enumerate(keys)
    ]
