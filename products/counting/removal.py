"""Takes texts out of the database or out of the counts. Runs inside `writing()`."""

from collections.abc import Collection

from products.counting import findings, ledger
from products.models import Correction, Site, Supply, Text


def recount_neighbors(text_ids: Collection[int]) -> None:
    """A text's copies and its parent are counted with an eye on it."""
    rows = list(Text.objects.filter(pk__among=text_ids).values_list("copy_key", "parent"))
    Text.objects.filter(copy_key__among={key for key, _ in rows if key}).count_again()
    Text.objects.filter(identity__among={parent for _, parent in rows if parent}).count_again()


def unread(site: Site, text_ids: Collection[int]) -> None:
    """For texts whose words are about to change, which would leave every span pointing astray."""
    recount_neighbors(text_ids)
    ledger.detach(site, text_ids)
    findings.forget(text_ids)
    Correction.objects.filter(text__among=text_ids).delete()


def delete(site: Site, text_ids: Collection[int]) -> None:
    unread(site, text_ids)
    Supply.objects.filter(text__among=text_ids).delete()
    Text.objects.filter(pk__among=text_ids).only("pk").delete()
