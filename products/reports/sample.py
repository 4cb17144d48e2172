"""A report's last pages: the sample, the method and its measured accuracy."""

import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.resources import files

from django.utils.translation import gettext as _

from products.reports.document import Cell, Section, Table, count_cell
from products.reports.snapshot import Snapshot
from products.summaries import labels
from products.summaries.filters import Filters

_MOST_LISTED = 8


def _counted(counts: Counter[str], name: Callable[[str], object]) -> str:
    return _(", ").join(
        f"{labels.isolated(str(name(key)))} ({count:,})"
        for key, count in counts.most_common(_MOST_LISTED)
    ) or _("No data")


def _filters(filters: Filters) -> str:
    parts = [
        filters.since and f"{_('From')} \u2066{filters.since}\u2069",
        filters.until and f"{_('Until')} \u2066{filters.until}\u2069",
        filters.language and str(labels.LANGUAGES[filters.language]),
        filters.source,
        filters.verified and _("Verified purchases only"),
        filters.weighted and _("Weigh shares by helpful votes, verified purchase and replies"),
        filters.everything and _("Count spam and off-topic comments too"),
    ]
    return _("; ").join(str(part) for part in parts if part) or _("None")


def _accuracy(methods: tuple[str, ...]) -> Iterator[str]:
    measured = tomllib.loads(
        files("opinions.evaluation").joinpath("accuracy.toml").read_text("utf-8")
    )
    for stamp in methods:
        if not (figures := measured.get(stamp)):
            yield _("Read by the method %(method)s. Its accuracy is in the manual.") % {
                "method": labels.isolated(stamp)
            }
            continue
        yield _(
            "Read by the method %(method)s. On public phone reviews, it finds features and their polarity with an F1 of %(english)s in English and %(arabic)s in Arabic, out of 100."
        ) % (figures | {"method": labels.isolated(stamp)})
        yield (
            _(
                "It tells positive from negative texts in %(en)s%% of English, %(ar)s%% of Arabic, %(ur)s%% of Urdu and %(roman)s%% of Roman Urdu test texts."
            )
            % figures
        )


def sections(snapshot: Snapshot) -> Iterator[Section]:
    products = snapshot.summary.products
    sources, languages = (
        sum((Counter(getattr(p, name)) for p in products), Counter[str]())
        for name in ("sources", "languages")
    )
    rows = (
        (
            Cell(p.name),
            *map(
                count_cell,
                (
                    p.reviews,
                    p.comments,
                    p.undated,
                    p.unread + p.failed + p.waiting,
                    p.left_out.get("copy", 0)
                    if snapshot.summary.filters.everything
                    else sum(p.left_out.values()),
                ),
            ),
        )
        for p in products
    )
    headers = (
        _("Product"),
        _("Reviews"),
        _("Comments"),
        _("No exact date"),
        _("Not analyzed"),
        _("Left out"),
    )
    sentences = (
        _("Filters: %(list)s.") % {"list": _filters(snapshot.summary.filters)},
        _("Sources: %(list)s.")
        % {"list": _counted(sources, lambda source: source or _("Unknown"))},
        _("Languages: %(list)s.") % {"list": _counted(languages, labels.LANGUAGES.get)},
    )
    yield Section(
        _("What was counted"), sentences, table=Table(headers, tuple(rows), (3, 1, 1, 1, 1, 1))
    )
    rules = (
        _(
            "A program read the texts, and it makes mistakes. Each text has one vote for each feature. What it says of a rival is in neither product's share."
        ),
        _(
            "A lead needs at least ten opinions on each product, and a gap too wide for chance once all the tests on this page are allowed for. Reviewers are not a random sample of buyers."
        ),
    )
    yield Section(_("Method"), (*rules, *_accuracy(snapshot.methods)))
