"""Scores the methods against the site's own star ratings."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from opinions import methods
from opinions.classic.cross_domain import transfer_matrix
from opinions.classic.urdu_lexicon import UrduLexicon
from opinions.evaluation.metrics import polarity_of_grade
from opinions.findings import NEUTRAL, POLARITIES
from opinions.languages import LANGUAGES
from products.analysis.chunks import method_for
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import Job, Site, Stage, Text
from products.models.texts import whole

TITLE = "Score the methods against the stars"
REVIEWS_A_GROUP = 1000
_MOST_CATEGORIES = 8
_LEAST_A_CLASS = 20
_UNKNOWN_WORDS = 40
Groups = dict[tuple[str, str], list[tuple[str, str]]]


def start() -> Job:
    return queue.create(TITLE, [(queue.Step.EVALUATE, {})])


def _sample() -> Groups:
    """For each language and category, texts with their stars' polarity. Identities are hashes, so their order is random."""
    category = "listing__product__category__name"
    place = Window(RowNumber(), partition_by=[F("language"), F(category)], order_by="identity")
    starred = Text.objects.filter(
        stage=Stage.DONE,
        is_comment=False,
        is_spam=False,
        stars__isnull=False,
        language__in=LANGUAGES,
    )
    chosen = (
        starred.annotate(place=place)
        .filter(place__lte=REVIEWS_A_GROUP)
        .values_list("pk", flat=True)
    )
    groups: Groups = defaultdict(list)
    for language, name, title, body, stars in Text.objects.filter(pk__in=chosen).values_list(
        "language", category, "title", "body", "stars"
    ):
        groups[language, name].append((whole(title, body), polarity_of_grade(round(stars or 3))))
    largest = Counter({key: len(texts) for key, texts in groups.items()})
    names = list(dict.fromkeys(name for (_, name), _ in largest.most_common()))[:_MOST_CATEGORIES]
    return {key: groups[key] for key in sorted(groups) if key[1] in names}


def _scores(site: Site, groups: Groups) -> list[dict[str, Any]]:
    scores = []
    for (language, category), reviews in groups.items():
        texts, right = zip(*reviews, strict=True)
        for method in (method_for(site, name) for name in methods.METHODS):
            if language in method.languages and method.gives_polarity:
                pairs = Counter(zip(right, method.predict(texts), strict=True))
                confusion = [[pairs[stars, found] for found in POLARITIES] for stars in POLARITIES]
                scores.append(
                    {
                        "language": language,
                        "category": category,
                        "method": method.name,
                        "confusion": confusion,
                    }
                )
    return scores


def _domains(groups: Groups) -> dict[str, Any] | None:
    decided = {
        name: [pair for pair in reviews if pair[1] != NEUTRAL]
        for (language, name), reviews in groups.items()
        if language == "en"
    }
    usable = {
        name: pairs
        for name, pairs in decided.items()
        if min(sum(p == side for _, p in pairs) for side in POLARITIES[:2]) >= _LEAST_A_CLASS
    }
    return {"names": list(usable), "matrix": transfer_matrix(usable)} if len(usable) > 1 else None


def run(lease: Lease) -> None:
    site, groups = Site.get(), _sample()
    urdu = (
        Text.objects.filter(language="ur")
        .order_by("identity")
        .values_list("body", flat=True)[: 5 * REVIEWS_A_GROUP]
    )
    unknown = (
        UrduLexicon(site.urdu_words).unknown_adjectives(list(urdu)).most_common(_UNKNOWN_WORDS)
    )
    result = {"scores": _scores(site, groups), "domains": _domains(groups), "unknown": unknown}
    with lease.committing(done=True):
        Job.objects.filter(pk=lease.job_id).update(result=result)
