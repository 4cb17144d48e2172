"""Plotly figures as plain JSON. Colors are CSS variables, which the page fills in for light or dark."""

from collections.abc import Sequence
from html import escape
from textwrap import wrap
from typing import Any

from django.utils.translation import get_language_bidi
from django.utils.translation import gettext as _

from opinions.summary.shares import Tally
from opinions.summary.verdicts import LEAST_VOTES
from products.summaries import labels, links, trend, wording
from products.summaries.category import CategorySummary
from products.summaries.labels import percent
from products.summaries.shapes import FeatureRow, Summary

Figure = dict[str, Any]
SYMBOLS = ("circle", "square", "diamond", "triangle-up")
_SHARES = {"tickformat": ".0%", "dtick": 0.25, "gridcolor": "var(--line)", "zeroline": False}
# Light enough throughout for dark labels.
_ORANGE_TO_BLUE = [[0, "#e8884a"], [0.5, "#f1f2f3"], [1, "#5aa5d8"]]
BLUES = [[0, "#f1f2f3"], [1, "#5aa5d8"]]


def _plain(text: object, longest: int = 200) -> str:
    """Plotly reads tags in its labels."""
    words = str(text)
    return escape(words if len(words) <= longest else words[: longest - 1] + "…", quote=False)


def _across(low: float, high: float) -> list[float]:
    """Plotly lays plots out left to right whatever the page."""
    return [high, low] if get_language_bidi() else [low, high]


def _figure(data: list[Figure], height: int, xaxis: Figure, yaxis: Figure, **layout: Any) -> Figure:
    axis = {"fixedrange": True, "automargin": True}
    side = {"side": "right" if get_language_bidi() else "left"}
    margin = {"l": 8, "r": 8, "t": 8, "b": 8, "pad": 4}
    look = {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "hovermode": "closest",
    }
    return {
        "data": data,
        "layout": look
        | {"height": height, "margin": margin, "xaxis": axis | xaxis, "yaxis": axis | side | yaxis}
        | layout,
    }


def _rows(names: Sequence[str]) -> Figure:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": list(names),
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
    }


def _told(name: str, tally: Tally) -> str:
    values = {"share": percent(tally.share), "positive": tally.positive, "count": tally.decided}
    return f"{_plain(name)}<br>" + _("%(share)s positive, %(positive)s of %(count)s") % values


def _dots(index: int, tallies: Sequence[Tally], bars: str) -> Figure:
    color = f"var(--p{index})"
    reach = {
        "array": [(tally.high or 0) - (tally.share or 0) for tally in tallies],
        "arrayminus": [(tally.share or 0) - (tally.low or 0) for tally in tallies],
    }
    marker = {"color": color, "symbol": SYMBOLS[index], "size": 10}
    return {
        "type": "scatter",
        "marker": marker,
        "hoverinfo": "text",
        bars: reach | {"color": color, "width": 0, "thickness": 2},
    }


def features(summary: Summary, rows: Sequence[FeatureRow]) -> Figure:
    data, count = [], len(summary.products)
    for index, product in enumerate(summary.products):
        points = [
            (at, row, t)
            for at, row in enumerate(rows)
            if (t := row.by_product[product.slug]).decided >= LEAST_VOTES
        ]
        heights = [at + (index - (count - 1) / 2) * 0.7 / count for at, _row, _tally in points]
        tallies = [tally for _at, _row, tally in points]
        urls = [
            links.quotes(product.slug, summary.filters, feature=row.feature)
            for _at, row, _tally in points
        ]
        shared = {
            "y": heights,
            "customdata": urls,
            "hovertext": [_told(product.name, tally) for tally in tallies],
        }
        data.append(
            _dots(index, tallies, "error_x")
            | shared
            | {"mode": "markers", "x": [t.share for t in tallies]}
        )
        data.append(shared | {
            "type": "scatter", "mode": "text", "hoverinfo": "text", "x": [(t.high or 0) + 0.03 for t in tallies],
            "text": [percent(t.share) for t in tallies], "textfont": {"color": f"var(--p{index})", "size": 12},
            "textposition": "middle left" if get_language_bidi() else "middle right", "cliponaxis": False,
        })  # fmt: skip
    bands = [
        {
            "type": "rect",
            "xref": "paper",
            "x0": 0,
            "x1": 1,
            "y0": at - 0.5,
            "y1": at + 0.5,
            "fillcolor": "var(--wash)",
            "line": {"width": 0},
            "layer": "below",
        }
        for at in range(0, len(rows), 2)
    ]
    xaxis = _SHARES | {
        "range": _across(-0.02, 1.2),
        "side": "top",
        "tickvals": [0, 0.25, 0.5, 0.75, 1],
        "tickangle": 0,
    }
    names = [
        "<br>".join(map(_plain, wrap(wording.label(row), 13, max_lines=2, placeholder="…")))
        for row in rows
    ]
    return _figure(data, 40 + len(rows) * (20 + 18 * count), xaxis, _rows(names), shapes=bands)


def grades(summary: Summary) -> Figure:
    products, data = [product for product in summary.products if sum(product.grades)], []
    for grade, name in enumerate(labels.GRADES):
        shares = [product.grades[grade] / sum(product.grades) for product in products]
        data.append({
            "type": "bar", "orientation": "h", "x": shares, "y": list(range(len(products))), "width": 0.5,
            "marker": {"color": f"var(--g{grade + 1})", "line": {"color": "var(--paper)", "width": 1}},
            "text": [percent(share) if share >= 0.09 else "" for share in shares], "textangle": 0,
            "textposition": "inside", "insidetextanchor": "middle", "hoverinfo": "text",
            "textfont": {"color": "#fff" if grade in {0, 4} else "#111"},
            "hovertext": [f"{_plain(product.name)}<br>{name}: {product.grades[grade]:,}" for product in products],
            "customdata": [links.quotes(p.slug, summary.filters, kind="text", feature="review", value=grade + 1) for p in products],
        })  # fmt: skip
    anchor = "right" if get_language_bidi() else "left"
    names = [
        {"text": _plain(p.name, 40), "x": 0, "y": at - 0.4, "xanchor": anchor, "showarrow": False}
        for at, p in enumerate(products)
    ]
    yaxis = {"visible": False, "range": [len(products) - 0.6, -0.6]}
    return _figure(
        data,
        16 + 68 * len(products),
        {"visible": False, "range": _across(0, 1)},
        yaxis,
        barmode="stack",
        annotations=names,
    )


def over_time(summary: Summary, lines: list[tuple[Any, list[trend.Point]]]) -> Figure:
    periods = sorted({point.label for _product, points in lines for point in points})
    data = []
    for product, points in lines:
        index = summary.products.index(product)
        data.append(_dots(index, [point.tally for point in points], "error_y") | {
            "mode": "lines+markers", "line": {"color": f"var(--p{index})"}, "y": [point.tally.share for point in points],
            "x": [periods.index(point.label) + (index - (len(lines) - 1) / 2) * 0.06 for point in points],
            "hovertext": [_told(f"{product.name}, {point.label}", point.tally) for point in points],
            "customdata": [links.quotes(product.slug, summary.filters, first=p.first, last=p.last) for p in points],
        })  # fmt: skip
    step = len(periods) // 7 + 1
    xaxis = {
        "tickvals": list(range(0, len(periods), step)),
        "ticktext": periods[::step],
        "showgrid": False,
        "zeroline": False,
    }
    return _figure(
        data,
        280,
        xaxis | {"range": _across(-0.5, len(periods) - 0.5)},
        _SHARES | {"range": [0, 1.03]},
    )


def heat_map(
    columns: Sequence[str],
    rows: Sequence[str],
    values: list[list[float | None]],
    texts: list[list[str]],
    **trace: Any,
) -> Figure:
    """Values run from 0 to 1."""
    cells = {
        "type": "heatmap", "z": values, "text": texts, "texttemplate": "%{text}", "zmin": 0, "zmax": 1, "xgap": 2, "ygap": 2,
        "colorscale": _ORANGE_TO_BLUE, "showscale": False, "hoverongaps": False, "hoverinfo": "text", "textfont": {"size": 12, "color": "#111"},
    }  # fmt: skip
    xaxis = _rows([_plain(name, 16) for name in columns]) | {
        "side": "top",
        "range": _across(-0.5, len(columns) - 0.5),
    }
    return _figure(
        [cells | trace], 90 + 30 * len(rows), xaxis, _rows([_plain(name, 22) for name in rows])
    )


def category(summary: CategorySummary) -> Figure:
    grid = summary.grid
    values = [
        [tally.share if tally.decided >= LEAST_VOTES else None for _key, tally in cells]
        for _product, cells in grid
    ]
    return heat_map(
        [label for _key, label in summary.features],
        [product.name for product, _cells in grid],
        values,
        [
            ["" if share is None else percent(share).removesuffix("%") for share in row]
            for row in values
        ],
        hovertext=[
            [_told(product.name, tally) for _key, tally in cells] for product, cells in grid
        ],
        customdata=[
            [links.quotes(product.slug, feature=key) for key, _tally in cells]
            for product, cells in grid
        ],
    )
