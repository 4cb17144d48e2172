"""Puts a snapshot into words, tables and charts, in the active language."""

from collections.abc import Iterator

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from opinions.features import OVERALL
from opinions.summary.shares import Tally
from opinions.summary.verdicts import LEAST_VOTES
from products.models import bulk
from products.reports import sample
from products.reports.document import Bar, Cell, Chart, Document, Section, Table, count_cell
from products.reports.snapshot import Snapshot
from products.summaries import labels, wording
from products.summaries.labels import isolated, percent
from products.summaries.shapes import FeatureRow, ProductSummary, Summary

_GRID_COLUMNS = 5
_MOST_BARS = 12
_MOST_LEADS = 5


def compose(snapshot: Snapshot) -> Document:
    summary = snapshot.summary
    focus, *rivals = summary.products
    against = (_rivals(summary), _direct(summary), _voice(summary)) if rivals else ()
    sections = (
        _summary(summary),
        _overall(summary),
        *_grids(summary),
        *against,
        _changes(snapshot),
        _fixes(snapshot),
        _quotes(snapshot),
    )
    title = _("What reviewers say of %(product)s") % {"product": isolated(focus.name)}
    if snapshot.category:
        title = _("What reviewers say of %(product)s") % {"product": isolated(snapshot.category)}
        sections = (
            _summary(summary, has_focus=False),
            _overall(summary, has_focus=False),
            *_grids(summary),
            _voice(summary, has_focus=False),
        )
    subtitle = _("Made on %(date)s.") % {"date": format_date(snapshot.made_on, "j F Y")}
    if any(product.is_sample for product in summary.products):
        subtitle += " " + _("Samples: invented products with model-written reviews.")
    return Document(title, subtitle, snapshot.language, (*sections, *sample.sections(snapshot)))


def _label(summary: Summary, feature: str) -> str:
    return wording.label(row) if (row := summary.row(feature)) else labels.feature(feature)


def _backed(tally: Tally) -> str:
    return _("%(share)s positive, %(positive)s of %(count)s") % {
        "share": percent(tally.share),
        "positive": f"{tally.positive:,}",
        "count": f"{tally.decided:,}",
    }


def _share_cell(tally: Tally, is_strong: bool = False) -> Cell:
    if not tally.decided:
        return Cell("–")
    note = (
        f"\u202a{percent(tally.low)}–{percent(tally.high)}, {tally.positive}/{tally.decided}\u202c"
    )
    return Cell(percent(tally.share), tally.share, note, is_strong)


def _bar(label: str, tally: Tally, is_focus: bool = True) -> Bar:
    text = _("%(share)s of %(count)s") % {
        "share": percent(tally.share),
        "count": f"{tally.decided:,}",
    }
    return Bar(label, tally.share or 0, text, is_focus, (tally.low or 0, tally.high or 0))


def _summary(summary: Summary, has_focus: bool = True) -> Section:
    focus, *rivals = summary.products
    sentences = [wording.headline(summary)]
    if has_focus and rivals and focus.overall.decided:
        sentences.append(
            _("%(name)s: %(counts)s.")
            % {"name": isolated(focus.name), "counts": _backed(focus.overall)}
        )
    for row in [row for row in summary.features[1:] if row.verdict.leader][:_MOST_LEADS]:
        leader = summary.product(row.verdict.leader or "")
        values = {
            "product": isolated(leader.name),
            "feature": wording.label(row),
            "counts": _backed(row.by_product[leader.slug]),
        }
        sentences.append(_("%(feature)s: %(product)s leads (%(counts)s).") % values)
    for value, sentence in (
        (1, _("Most praised in %(product)s: %(features)s.")),
        (-1, _("Most criticized in %(product)s: %(features)s.")),
    ):
        if has_focus and (points := wording.top_points(summary, focus, value)):
            named = labels.listed(f"{wording.label(row)} ({count:,})" for row, count in points)
            sentences.append(sentence % {"product": isolated(focus.name), "features": named})
    return Section(_("Summary"), tuple(sentences))


def _overall(summary: Summary, has_focus: bool = True) -> Section:
    focus, *rivals = summary.products
    if rivals:
        bars = [
            _bar(p.name, p.overall, p is focus or not has_focus)
            for p in summary.products
            if p.overall.decided >= LEAST_VOTES
        ]
    else:
        bars = [
            _bar(wording.label(row), t)
            for row in summary.features
            if (t := row.by_product[focus.slug]).decided >= LEAST_VOTES
        ][:_MOST_BARS]
    title = _("Overall") if rivals else _("Share positive")
    return (
        Section(title, chart=Chart(_("Share positive"), tuple(bars)))
        if bars
        else Section(title, (_("Too few opinions"),))
    )


def _grids(summary: Summary) -> Iterator[Section]:
    rows = [
        row
        for row in summary.features
        if any(tally.decided >= LEAST_VOTES for tally in row.by_product.values())
    ] or summary.features[:1]
    key = (
        _(
            "The share positive, its 95%% interval, and positive out of positive and negative. A lead is in bold."
        )
        % {}
    )
    for products in bulk.batched(summary.products, _GRID_COLUMNS):
        cells = (
            (
                Cell(wording.label(r)),
                *(_share_cell(r.by_product[p.slug], r.verdict.leader == p.slug) for p in products),
            )
            for r in rows
        )
        yield Section(
            _("Feature by feature"),
            (key,),
            table=Table(
                (_("Feature"), *(p.name for p in products)), tuple(cells), (3, *[4] * len(products))
            ),
        )


def _rivals(summary: Summary) -> Section:
    focus, *rivals = summary.products

    def gaps(rival: ProductSummary, pair: tuple[str, str]) -> Cell:
        def shares(row: FeatureRow) -> str:
            values = {
                "own": percent(row.by_product[focus.slug].share),
                "theirs": percent(row.by_product[rival.slug].share),
            }
            return _("%(feature)s (%(own)s against %(theirs)s)") % (
                values | {"feature": wording.label(row)}
            )

        return Cell(
            _(", ").join(shares(row) for row in summary.features if pair in row.verdict.beats)
            or "–"
        )

    rows = (
        (
            Cell(rival.name),
            gaps(rival, (focus.slug, rival.slug)),
            gaps(rival, (rival.slug, focus.slug)),
        )
        for rival in rivals
    )
    sentence = _(
        "Only gaps that are too wide for chance, after allowing for every test in this report."
    )
    return Section(
        _("Strengths and weaknesses"),
        (sentence,),
        table=Table(
            (_("Rival"), _("We are ahead on"), _("We are behind on")), tuple(rows), (2, 4, 4)
        ),
    )


def _direct(summary: Summary) -> Section:
    focus, *rivals = summary.products

    def wins(winner: str, loser: str) -> Cell:
        found = [w for w in summary.head_to_head if (w.winner, w.loser) == (winner, loser)]
        total, own = sum(w.count for w in found), sum(w.at_home for w in found)
        return Cell(
            f"{total:,}",
            total,
            _("%(count)s in the winner's reviews") % {"count": f"{own:,}"} if total else "",
        )

    def moved(left: str, joined: str) -> Cell:
        return count_cell(
            sum(s.count for s in summary.switches if (s.left, s.joined) == (left, joined))
        )

    if not any(focus.slug in {w.winner, w.loser} for w in summary.head_to_head):
        return Section(_("Head to head"), (_("Nobody compared these products directly."),))
    rows = (
        (
            Cell(r.name),
            wins(focus.slug, r.slug),
            wins(r.slug, focus.slug),
            moved(r.slug, focus.slug),
            moved(focus.slug, r.slug),
        )
        for r in rivals
    )
    headers = _("Rival"), _("Wins"), _("Losses"), _("Switched to us"), _("Switched away")
    return Section(
        _("Head to head"),
        (_("Direct comparisons, counted once for each text and feature."),),
        table=Table(headers, tuple(rows), (3, 3, 3, 2, 2)),
    )


def _voice(summary: Summary, has_focus: bool = True) -> Section:
    total = sum(product.texts for product in summary.products)
    bars = (
        Bar(p.name, p.texts / total, f"{percent(p.texts / total)} ({p.texts:,})", p is summary.products[0] or not has_focus)
        for p in summary.products if total
    )  # fmt: skip
    sentence = _(
        "Each product's part of the texts that were collected. It reflects the crawl as well as the market."
    )
    return Section(
        _("Share of voice"), (sentence,), Chart(_("Share of voice"), tuple(bars)) if total else None
    )


def _changes(snapshot: Snapshot) -> Section:
    title, periods = _("Change since the previous period"), snapshot.periods
    if not periods or not periods.changes:
        return Section(title, (_("There are too few dated opinions to compare two periods."),))
    dates = {
        name: format_date(getattr(periods, name), "j F Y") for name in ("before", "since", "until")
    }
    rows = []
    for change in periods.changes:
        has_risen = (change.now.share or 0) > (change.before.share or 0)
        verdict = (
            (_("A real rise") if has_risen else _("A real fall"))
            if change.is_real
            else _("Within noise")
        )
        rows.append(
            (
                Cell(_label(snapshot.summary, change.feature)),
                _share_cell(change.before),
                _share_cell(change.now),
                Cell(verdict, is_strong=change.is_real),
            )
        )
    sentence = (
        _("From %(since)s to %(until)s, against the same length of time from %(before)s.") % dates
    )
    return Section(
        title,
        (sentence,),
        table=Table((_("Feature"), _("Before"), _("Now"), _("Verdict")), tuple(rows), (1, 1, 1, 1)),
    )


def _fixes(snapshot: Snapshot) -> Section:
    title, fixes = _("What to fix first"), [fix for fix in snapshot.fixes if fix.cost > 0][:8]
    if not fixes:
        return Section(title, (_("Too few reviews with stars criticize any one feature."),))
    named = [(_label(snapshot.summary, fix.feature), fix) for fix in fixes]
    rows = (
        (
            Cell(name),
            count_cell(fix.complaints),
            Cell(f"{fix.gap:.2f}", fix.gap),
            Cell(f"{fix.cost:.3f}", fix.cost),
        )
        for name, fix in named
    )
    sentence = _(
        "How often a feature is criticized, times how many stars lower those reviews are. It shows association, not cause."
    )
    chart = Chart(
        _("Cost to the mean rating"),
        tuple(Bar(name, fix.cost, f"{fix.cost:.3f}") for name, fix in named),
        are_shares=False,
    )
    return Section(
        title,
        (sentence,),
        chart,
        Table(
            (
                _("Feature"),
                _("Complaints with stars"),
                _("Stars lower"),
                _("Cost to the mean rating"),
            ),
            tuple(rows),
            (1, 1, 1, 1),
        ),
    )


def _quotes(snapshot: Snapshot) -> Section:
    said = {
        (quote.feature, quote.value): Cell(" ".join(quote.words.split()), language=quote.language)
        for quote in snapshot.quotes
    }
    features = dict.fromkeys(feature for feature, _value in said if feature != OVERALL)
    rows = tuple(
        (
            Cell(_label(snapshot.summary, f)),
            said.get((f, 1), Cell("–")),
            said.get((f, -1), Cell("–")),
        )
        for f in features
    )
    table = Table((_("Feature"), _("Praise"), _("Complaints")), rows, (2, 5, 5))
    return (
        Section(_("In their words"), table=table)
        if rows
        else Section(_("In their words"), (_("No data"),))
    )
