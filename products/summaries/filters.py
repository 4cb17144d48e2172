from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from opinions.languages import LANGUAGES
from products.errors import InputError
from products.models import Site, Vote
from products.models.votes import VoteQuerySet


@dataclass(frozen=True)
class Filters:
    """Which texts count. `everything` lets spam and off-topic comments back in."""

    since: date | None = None
    until: date | None = None
    language: str = ""
    source: str = ""
    verified: bool = False
    weighted: bool = False
    everything: bool = False

    @classmethod
    def parse(cls, query: Mapping[str, Any]) -> "Filters":
        try:
            since, until = (
                date.fromisoformat(str(query[name])) if query.get(name) else None
                for name in ("since", "until")
            )
        except ValueError:
            raise InputError(_("Write dates as year-month-day, such as 2026-03-31.")) from None
        if since and until and since > until:
            raise InputError(_("The period ends before it begins."))
        if (language := query.get("language") or "") not in {"", *LANGUAGES}:
            raise InputError(_("The language must be one of en, ar, ur and ur-Latn."))
        switches = (
            str(query.get(name)).lower() in {"1", "on", "true"}
            for name in ("verified", "weighted", "everything")
        )
        return cls(
            since, until, language, str(query.get("source") or "").replace("\x00", ""), *switches
        )

    def __bool__(self) -> bool:
        return bool(self.as_query())

    def as_query(self) -> dict[str, str]:
        return {
            name: "1" if value is True else str(value)
            for name, value in asdict(self).items()
            if value
        }

    def votes(self, site: Site) -> VoteQuerySet:
        conditions = {
            "date__gte": self.since,
            "date__lte": self.until,
            "language": self.language,
            "source": self.source,
            "verified": self.verified,
        }
        votes = Vote.objects.published(site.generation).filter(
            **{name: v for name, v in conditions.items() if v}
        )
        if self.since or self.until:  # "A year ago" is too rough to place in a period.
            votes = votes.filter(month__gt=0)
        return votes if self.everything else votes.filter(excluded=False)
