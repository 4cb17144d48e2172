"""XLSX, with real numbers, charts, and the opinions behind them."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, islice
from math import ceil
from typing import IO, Any

from django.utils.translation import gettext as _
from xlsxwriter import Workbook

from products.reports.document import Cell, Chart, Contents, Section, printable
from products.summaries import exports, labels, wording

_MOST_ROWS = 1_000_000
_LONGEST_CELL = 32_000
_COLUMN_WIDTH, _COLUMNS = 24, 6


class _Book:
    """Rows go straight to disk, so each sheet is written strictly from top to bottom."""

    def __init__(self, contents: Contents, file: IO[bytes]) -> None:
        self.contents, self.book = (
            contents,
            Workbook(file, {"constant_memory": True, "use_zip64": True}),
        )
        order = {"reading_order": 2 if contents.document.is_right_to_left else 1, "valign": "top"}
        style = self.book.add_format
        self.heading = style(order | {"bold": True, "font_size": 14, "font_color": "#0067A5"})
        self.header = style(order | {"bold": True, "bg_color": "#EDF0F2", "text_wrap": True})
        self.prose, self.quote = (
            style(order | {"text_wrap": True}),
            style({"text_wrap": True, "valign": "top"}),
        )
        self.note = style(order | {"font_size": 9, "font_color": "#56616B"})
        self.day, self.share = style({"num_format": "yyyy-mm-dd"}), style({"num_format": "0.0%"})
        start = {
            "valign": "top",
            "align": "right" if contents.document.is_right_to_left else "left",
        }
        self.numbers = {
            (p, b): style(start | {"num_format": "0.0%" if p else "General", "bold": b})
            for p in (True, False)
            for b in (True, False)
        }

    def sheet(self, name: str, widths: Sequence[int]) -> Any:
        sheet = self.book.add_worksheet(name)
        if self.contents.document.is_right_to_left:
            sheet.right_to_left()
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def report(self) -> None:
        document, sheet = (
            self.contents.document,
            self.sheet(_("Summary"), [_COLUMN_WIDTH] * _COLUMNS),
        )
        sheet.hide_gridlines(2)
        row = self.section(sheet, 0, Section(document.title, (document.subtitle,)))
        for section in document.sections:
            row = self.section(sheet, row + 1, section)

    def section(self, sheet: Any, row: int, section: Section) -> int:
        sheet.write_string(row, 0, section.title, self.heading)
        for row, sentence in enumerate(section.sentences, row + 1):  # noqa: B020
            sheet.set_row(row, 18 * ceil(len(sentence) / (_COLUMN_WIDTH * _COLUMNS * 0.95)))
            sheet.merge_range(row, 0, row, _COLUMNS - 1, "", self.prose)
            sheet.write_string(row, 0, sentence, self.prose)
        row = self.chart(sheet, row + 1, section.chart) if section.chart else row
        if section.table:
            row += 1
            for column, header in enumerate(section.table.headers):
                sheet.write_string(row, column, header, self.header)
            for cells in section.table.rows:
                row += 1
                for column, cell in enumerate(cells):
                    self.cell(sheet, row, column, cell)
                row += any(cell.note for cell in cells)
                for column, cell in enumerate(cells):
                    if cell.note:
                        sheet.write_string(row, column, cell.note, self.note)
        return row + 1

    def cell(self, sheet: Any, row: int, column: int, cell: Cell) -> None:
        if cell.number is None:
            sheet.write_string(row, column, cell.text, self.quote if cell.language else self.prose)
        else:
            sheet.write_number(
                row, column, cell.number, self.numbers[cell.text.endswith("%"), cell.is_strong]
            )

    def chart(self, sheet: Any, row: int, chart: Chart) -> int:
        drawn, last = self.book.add_chart({"type": "bar"}), row + len(chart.bars) - 1
        for at, bar in enumerate(chart.bars, row):
            sheet.write_string(at, 0, bar.label, self.prose)
            sheet.write_number(at, 1, bar.value, self.numbers[chart.are_shares, False])
        drawn.add_series({
            "categories": [sheet.name, row, 0, last, 0], "values": [sheet.name, row, 1, last, 1], "gap": 50,
            "categories_data": [bar.label for bar in chart.bars], "values_data": [bar.value for bar in chart.bars],
            "points": [{"fill": {"color": "#0067A5" if bar.is_focus else "#9AA7B2"}} for bar in chart.bars],
            "data_labels": {"value": True, "num_format": "0.0%" if chart.are_shares else "0.000"},
        })  # fmt: skip
        rows = max(9, len(chart.bars) + 5)
        drawn.set_title({"name": chart.title, "name_font": {"size": 10}})
        drawn.set_legend({"none": True})
        drawn.set_y_axis({"reverse": True})
        hidden = {"visible": False, "major_gridlines": {"visible": False}}
        drawn.set_x_axis(
            hidden
            | {
                "min": 0,
                "max": chart.top * 1.15,
                "reverse": self.contents.document.is_right_to_left,
            }
        )
        drawn.set_size({"width": 680, "height": 20 * rows - 8})
        sheet.insert_chart(row, 2, drawn)
        return row + rows - 1

    def table(
        self,
        name: str,
        widths: Sequence[int],
        rows: Iterable[Sequence[Any]],
        shares: Sequence[int] = (),
        style: Any = None,
    ) -> None:
        sheet, number = self.sheet(name, widths), 0
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                if isinstance(value, str):
                    sheet.write_string(
                        number,
                        column,
                        printable(value[:_LONGEST_CELL]),
                        style if number else self.header,
                    )
                elif isinstance(value, date):
                    sheet.write_datetime(number, column, value, self.day)
                elif value is not None:
                    sheet.write_number(
                        number, column, value, self.share if column in shares else None
                    )
        sheet.autofilter(0, 0, number, len(widths) - 1)

    def opinions(self) -> None:
        features = {row.feature: wording.label(row) for row in self.contents.summary.features}
        polarities, languages = (
            {key: str(name) for key, name in names.items()}
            for names in (labels.POLARITIES, labels.LANGUAGES)
        )
        headers = (
            _("Product"),
            _("Feature"),
            _("Polarity"),
            _("Words"),
            _("Date"),
            _("Stars"),
            _("Source"),
            _("Language"),
        )
        rows = (
            (
                product,
                features[feature],
                polarities[value],
                words,
                day and date.fromisoformat(day),
                stars,
                source,
                languages[language],
            )
            for _text, product, feature, value, words, day, stars, source, language, *_markers in self.contents.opinions
        )
        first, number = next(rows, None), 1
        while first or number == 1:
            name = _("Opinions") if number == 1 else f"{_('Opinions')} {number}"
            self.table(
                name,
                (26, 16, 11, 90, 12, 8, 14, 14),
                chain([headers], filter(None, [first]), islice(rows, _MOST_ROWS - 1)),
            )
            first, number = next(rows, None), number + 1


def write(contents: Contents, file: IO[bytes]) -> None:
    book = _Book(contents, file)
    book.report()
    book.table(
        _("Feature by feature"),
        (18, 28, 10, 10, 10, 14, 10, 10, 30),
        exports.table(contents.summary),
        shares=(5, 6, 7),
        style=book.prose,
    )
    book.opinions()
    book.book.close()
