"""Analyzes and counts texts, a chunk at a time."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

from opinions import methods
from opinions.credibility.spam import is_spam
from opinions.findings import Reading
from opinions.languages import LANGUAGES, OTHER_LANGUAGE
from opinions.languages.detection import detect
from opinions.method import Method
from opinions.text.cleaning import clean
from products.counting import findings
from products.counting.count import count
from products.jobs.leases import Lease
from products.models import Job, Site, Stage, Text, bulk

log = logging.getLogger(__name__)
_FOUND = ("language", "polarity", "score", "grade", "is_spam", "method")


@dataclass(frozen=True)
class _Analysis:
    whole: str
    reading: Reading
    method: str = ""
    is_spam: bool = False
    error: str = ""


def method_for(site: Site, name: str) -> Method:
    """With the words that staff added to it."""
    method = methods.load(name)
    return (
        type(method)(added=site.urdu_words)
        if site.urdu_words and "added" in method.get_params()
        else method
    )


def methods_of(site: Site) -> dict[str, Method]:
    return {
        code: method_for(site, site.methods.get(code, methods.DEFAULT_METHOD))
        for code in (*LANGUAGES, OTHER_LANGUAGE)
    }


def _analyze(text: Text, by_language: Mapping[str, Method], is_one_method: bool) -> _Analysis:
    whole = text.whole
    method = by_language[OTHER_LANGUAGE if is_one_method else detect(clean(whole).text)]
    try:
        return _Analysis(whole, method.read(whole), method.stamp, is_spam(whole, text.is_comment))
    except Exception as error:  # One text must not stop the rest.
        log.exception("The %s method failed on text %s.", method.name, text.pk)
        return _Analysis(whole, Reading(""), error=f"{type(error).__name__}: {error}")


def run(lease: Lease) -> None:
    waiting = Text.objects.filter(pk__in=lease.payload["texts"]).order_by("pk")
    before = Site.get()
    by_language = methods_of(before)
    unread = list(waiting.only("title", "body", "is_comment", "stage"))
    analyses = {
        text.pk: _analyze(text, by_language, not before.methods)
        for text in unread
        if text.stage == Stage.TO_ANALYZE
    }
    with lease.committing(done=True) as site:
        # An import may have edited a text meanwhile, or an admin chosen another method.
        texts = list(waiting)
        current = (
            analyses
            if (site.methods, site.urdu_words) == (before.methods, before.urdu_words)
            else {}
        )
        read = [
            t
            for t in texts
            if t.stage == Stage.TO_ANALYZE and t.pk in current and current[t.pk].whole == t.whole
        ]
        known = [text for text in texts if text.stage == Stage.TO_COUNT]
        readings = {text.pk: analyses[text.pk].reading for text in read}
        for text in read:
            _note(text, analyses[text.pk])
        bulk.update(
            Text, _FOUND, [(*(getattr(text, name) for name in _FOUND), text.pk) for text in read]
        )
        findings.save(read, readings)
        count(site, read + known, readings | findings.load(known))
        if errors := [analyses[text.pk].error for text in read if not text.method]:
            Job.objects.filter(pk=lease.job_id).update(result={"failure": errors[0]})


def _note(text: Text, analysis: _Analysis) -> None:
    reading = analysis.reading
    text.language, text.polarity, text.score, text.grade = (
        reading.language,
        reading.polarity,
        reading.score,
        reading.grade,
    )
    text.is_spam, text.method = analysis.is_spam, analysis.method
