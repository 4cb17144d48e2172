"""Finds products by what people call them."""

from collections import Counter
from functools import lru_cache

from django.db.models import Q
from django.utils.text import slugify

from opinions.names.matcher import Matcher
from products.catalog import titles
from products.errors import InputError
from products.models import Alias, OldSlug, Product, Site
from products.models.site import new_secret


def all_names() -> list[tuple[int, str]]:
    """Each live product's names. A merged product's are its heir's."""
    rows = list(Product.objects.values_list("pk", "name", "merged_into"))
    heirs = {pk: heir for pk, _, heir in rows if heir}

    def live(pk: int) -> int:
        return live(heirs[pk]) if pk in heirs else pk

    named = [*((pk, name) for pk, name, _ in rows), *Alias.objects.values_list("product", "name")]
    return [(live(pk), name) for pk, name in named]


@lru_cache(maxsize=1)
def _matcher(version: str) -> Matcher[int]:
    return Matcher(all_names())


def matcher(site: Site) -> Matcher[int]:
    return _matcher(site.catalog_version)


def note_change(site: Site) -> None:
    site.catalog_version = new_secret()
    site.save(update_fields=["catalog_version"])


def by_slug(slug: str) -> Product | None:
    products = Product.objects.select_related("category")
    found = products.filter(slug=slug).first() or products.filter(old_slugs__slug=slug).first()
    return found.current if found else None


def exactly(name: str) -> Product | None:
    """By slug, listing id, name or alias."""
    if not (name := name.replace("\x00", "").strip()):
        return None
    for condition in (
        Q(slug=name),
        Q(listings__key=f"id:{name}"),
        Q(name__iexact=name),
        Q(aliases__name__iexact=name),
        Q(old_slugs__slug=name),
        Q(key=titles.parse(name).key),
        Q(listings__title=name),
    ):
        found = {product.current for product in Product.objects.filter(condition).distinct()[:10]}
        if len(found) > 1:
            raise InputError(
                f"Several products are called “{name}”. Give one of: {', '.join(sorted(p.slug for p in found))}."
            )
        if found:
            return found.pop()
    return None


def find(name: str) -> Product:
    """Also takes a short form, if it can mean only one product."""
    known = matcher(Site.get())
    if product := exactly(name) or Product.objects.filter(pk=known.resolve(name) or 0).first():
        return product
    near = Product.objects.filter(pk__in=known.containing(name)[:6]).values_list("name", flat=True)
    hint = f" It could be: {', '.join(near)}." if near else ""
    raise InputError(f"No one product is called “{name}”.{hint}")


def slug_of(name: str) -> str:
    return slugify(
        name.replace("+", " plus ").replace(".", "-").replace("/", " "), allow_unicode=True
    )[:80]


def free_slugs(names: list[str], owner: int = 0) -> list[str]:
    stems, slugs, taken = (
        [slug_of(name) or "product" for name in names],
        [""] * len(names),
        set[str](),
    )
    numbers = Counter[str]()
    while tried := {
        at: _next_slug(stem, numbers) for at, stem in enumerate(stems) if not slugs[at]
    }:
        for others in (Product.objects.exclude(pk=owner), OldSlug.objects.exclude(product=owner)):
            taken.update(others.filter(slug__among=tried.values()).values_list("slug", flat=True))
        for at, slug in tried.items():
            if slug not in taken:
                slugs[at] = slug
                taken.add(slug)
    return slugs


def _next_slug(stem: str, numbers: Counter[str]) -> str:
    numbers[stem] += 1
    return stem if numbers[stem] == 1 else f"{stem}-{numbers[stem]}"
