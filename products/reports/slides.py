"""PowerPoint, with charts and tables that can be edited."""

import re
from collections.abc import Iterator
from math import ceil
from typing import IO, Any

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Pt

from products.reports.document import Cell, Chart, Contents, Document, Section, Table

# In points.
_WIDTH, _HEIGHT, _MARGIN, _TOP = 960, 540, 44, 88
_INNER = _WIDTH - 2 * _MARGIN
_INK, _QUIET, _OWN, _RIVAL, _WASH, _WHITE = (
    "1B2126",
    "56616B",
    "0067A5",
    "9AA7B2",
    "EDF0F2",
    "FFFFFF",
)
_TITLE_LAYOUT, _TITLE_ONLY_LAYOUT = 0, 5
_LANGUAGE_TAGS = {"en": "en-US", "ar": "ar-SA", "ur": "ur-PK"}
_ISOLATED = re.compile("[\u2066\u2068](.*?)\u2069")
_CELL_SIZE, _NOTE_SIZE = 13, 10


def _with_marks(isolated: re.Match[str]) -> str:
    """PowerPoint draws the characters that isolate a name as boxes. The older marks do the same job."""
    name = isolated[1]
    return f"\u200f\u200e{name}\u200e\u200f" if name[:1].isascii() else name


def _color(hexadecimal: str) -> RGBColor:
    return RGBColor.from_string(hexadecimal)


class _ChartData(CategoryChartData):
    """The chart's own workbook would take a name that starts with "=" for a formula."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(number_format="[>=0.995]0.0%;0%" if chart.are_shares else "0.000")
        self.categories = [
            f" {bar.label}"
            if bar.label.startswith(
                ("=", "{=", "http", "ftp", "mailto", "file", "internal:", "external:")
            )
            else bar.label
            for bar in chart.bars
        ]
        self.add_series(chart.title, [bar.value for bar in chart.bars])


class _Deck:
    def __init__(self, document: Document) -> None:
        self.document, self.deck = document, Presentation()
        self.deck.slide_width, self.deck.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
        self.deck.core_properties.title = document.title[:250]
        self.deck.core_properties.last_modified_by = self.deck.core_properties.comments = ""

    def height(self, text: str, size: int, width: float) -> float:
        """A generous guess, as only the viewer knows the font."""
        return (
            ceil(max(1, len(text)) * size * 0.56 / width)
            * size
            * (1.25 if text.isascii() else 1.55)
        )

    def say(
        self,
        frame: Any,
        text: str,
        size: int,
        color: str = _INK,
        bold: bool = False,
        language: str = "",
    ) -> Any:
        paragraph = frame.paragraphs[0] if not frame.text else frame.add_paragraph()
        language = language or self.document.language
        is_right_to_left = language in {"ar", "ur"}
        paragraph.alignment = PP_ALIGN.RIGHT if is_right_to_left else PP_ALIGN.LEFT
        paragraph._p.get_or_add_pPr().set("rtl", str(int(is_right_to_left)))
        run = paragraph.add_run()
        run.text = _ISOLATED.sub(_with_marks, text)
        run.font.size, run.font.bold, run.font.color.rgb = Pt(size), bold, _color(color)
        run._r.get_or_add_rPr().set("lang", _LANGUAGE_TAGS.get(language, "en-US"))
        frame.word_wrap = True
        return paragraph

    def place(self, shape: Any, top: float, height: float) -> Any:
        shape.left, shape.top, shape.width, shape.height = (
            Pt(_MARGIN),
            Pt(top),
            Pt(_INNER),
            Pt(height),
        )
        return shape.text_frame

    def cover(self) -> None:
        slide = self.deck.slides.add_slide(self.deck.slide_layouts[_TITLE_LAYOUT])
        self.say(self.place(slide.shapes.title, 130, 170), self.document.title, 36, _OWN, bold=True)
        self.say(self.place(slide.placeholders[1], 310, 80), self.document.subtitle, 18, _QUIET)

    def slide(self, section: Section, size: int) -> tuple[Any, float]:
        """The slide, and where the room under its sentences begins."""
        slide = self.deck.slides.add_slide(self.deck.slide_layouts[_TITLE_ONLY_LAYOUT])
        self.say(self.place(slide.shapes.title, 24, 56), section.title, 26, _OWN, bold=True)
        height = sum(
            self.height(sentence, size, _INNER - 16) + size / 2 for sentence in section.sentences
        )
        if section.sentences:
            frame = slide.shapes.add_textbox(
                Pt(_MARGIN), Pt(_TOP), Pt(_INNER), Pt(height + 8)
            ).text_frame
            for sentence in section.sentences:
                self.say(frame, sentence, size).space_after = Pt(size / 2)
        return slide, _TOP + height + 12

    def section(self, section: Section) -> None:
        if section.chart:
            self.chart(section.chart, *self.slide(section, 14))
        rows = list(section.table.rows) if section.table else []
        while section.table and rows:
            rows = self.table(section.table, rows, *self.slide(section, 14))
        if not section.chart and not section.table:
            fits = (
                size
                for size in (20, 18, 16)
                if sum(self.height(s, size, _INNER) + size / 2 for s in section.sentences)
                < _HEIGHT - _TOP - 40
            )
            self.slide(section, next(fits, 14))

    def chart(self, chart: Chart, slide: Any, top: float) -> None:
        height = min(_HEIGHT - top - 24, 110 + 60 * len(chart.bars))
        drawn = slide.shapes.add_chart(
            XL_CHART_TYPE.BAR_CLUSTERED,
            Pt(_MARGIN),
            Pt(top),
            Pt(_INNER),
            Pt(height),
            _ChartData(chart),
        ).chart
        drawn.has_legend, drawn.font.size = False, Pt(13 if len(chart.bars) < 13 else 10)
        self.say(drawn.chart_title.text_frame, chart.title, 13, _QUIET)
        drawn.category_axis.reverse_order = True
        axis, plot = drawn.value_axis, drawn.plots[0]
        axis.minimum_scale, axis.maximum_scale, axis.has_major_gridlines, axis.visible = (
            0,
            chart.top * 1.2,
            False,
            False,
        )
        axis.reverse_order = self.document.is_right_to_left
        plot.gap_width, plot.vary_by_categories = 50, False
        labels = plot.series[0].data_labels
        labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
        for bar, point in zip(chart.bars, plot.series[0].points, strict=True):
            point.format.fill.solid()
            point.format.fill.fore_color.rgb = _color(_OWN if bar.is_focus else _RIVAL)

    def table(
        self, table: Table, rows: list[tuple[Cell, ...]], slide: Any, top: float
    ) -> list[tuple[Cell, ...]]:
        """Draws as many rows as fit, and returns the rest."""
        widths = [_INNER * width / sum(table.widths) for width in table.widths]
        header = tuple(Cell(text, is_strong=True) for text in table.headers)
        shown, heights = [header], [self.row_height(header, widths)]
        for row in rows:
            height = self.row_height(row, widths)
            if len(shown) > 1 and top + sum(heights) + height > _HEIGHT - 20:
                break
            shown.append(row)
            heights.append(height)
        drawn = slide.shapes.add_table(
            len(shown), len(widths), Pt(_MARGIN), Pt(top), Pt(_INNER), Pt(sum(heights))
        ).table
        # Mirrored by hand: not every viewer honors a table's own right-to-left flag.
        order = slice(None, None, -1 if self.document.is_right_to_left else 1)
        for column, width in zip(drawn.columns, widths[order], strict=True):
            column.width = Pt(width)
        for number, (row, cells, height) in enumerate(zip(drawn.rows, shown, heights, strict=True)):
            row.height = Pt(height)
            for target, cell in zip(row.cells, cells[order], strict=True):
                self.cell(target, cell, _WHITE if number % 2 else _WASH)
        return rows[len(shown) - 1 :]

    def row_height(self, row: tuple[Cell, ...], widths: list[float]) -> float:
        def heights() -> Iterator[float]:
            for cell, width in zip(row, widths, strict=True):
                yield self.height(cell.text, _CELL_SIZE, width - 15) + (
                    self.height(cell.note, _NOTE_SIZE, width - 15) if cell.note else 0
                )

        return max(heights()) + 8

    def cell(self, target: Any, cell: Cell, fill: str) -> None:
        target.vertical_anchor = MSO_ANCHOR.MIDDLE
        target.fill.solid()
        target.fill.fore_color.rgb = _color(fill)
        self.say(
            target.text_frame, cell.text, _CELL_SIZE, bold=cell.is_strong, language=cell.language
        )
        if cell.note:
            self.say(target.text_frame, cell.note, _NOTE_SIZE, _QUIET)


def write(contents: Contents, file: IO[bytes]) -> None:
    deck = _Deck(contents.document)
    deck.cover()
    for section in contents.document.sections:
        deck.section(section)
    deck.deck.save(file)
