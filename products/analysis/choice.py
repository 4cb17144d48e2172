"""Which method reads each language, and re-analysis when that or its version changes."""

from django.db.models import Max

from opinions import methods
from opinions.languages.urdu import fold
from products.analysis.chunks import methods_of
from products.errors import InputError
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import Job, Site, Stage, Text, writing

_TEXTS_A_WRITE = 5000


def choices(language: str) -> list[str]:
    return [
        name
        for name in methods.METHODS
        if language in (method := methods.load(name)).languages and method.gives_polarity
    ]


def add_urdu_word(word: str, sign: int) -> Job | None:
    if not (word.isalpha() and len(word) <= 40):
        raise InputError("Give one word, of letters only.")
    with writing() as site:
        site.urdu_words[fold(word)] = sign
        site.save(update_fields=["urdu_words"])
        return catch_up(site)


def choose(chosen: dict[str, str]) -> Job | None:
    for language, name in chosen.items():
        if name not in choices(language):
            raise InputError(f"The method {name} cannot judge texts in the language {language}.")
    with writing() as site:
        site.methods = {
            language: name for language, name in chosen.items() if name != methods.DEFAULT_METHOD
        }
        site.save(update_fields=["methods"])
        return catch_up(site)


def _wanted(site: Site) -> dict[str, str]:
    return {code: method.stamp for code, method in methods_of(site).items()}


def catch_up(site: Site) -> Job | None:
    """Starts re-analysis if stored findings are not those of today's methods."""
    if site.analyzed_with == _wanted(site) or not Text.objects.exists():
        return None
    return queue.refresh("Analyze the texts again")


def mark_outdated(lease: Lease, site: Site) -> None:
    wanted = _wanted(site)
    if site.analyzed_with == wanted:
        return
    for first in range(
        0, (Text.objects.aggregate(last=Max("pk"))["last"] or 0) + 1, _TEXTS_A_WRITE
    ):
        page = Text.objects.filter(pk__gte=first, pk__lt=first + _TEXTS_A_WRITE)
        outdated = [
            pk
            for pk, code, method in page.values_list("pk", "language", "method")
            if wanted.get(code, method) != method
        ]
        if outdated:
            with lease.committing():
                Text.objects.filter(pk__in=outdated).update(stage=Stage.TO_ANALYZE)
    with lease.committing():
        Site.objects.update(analyzed_with=wanted)
