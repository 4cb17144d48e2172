"""What a person would make of "name", "id" and the like after a look at a file's first rows."""

import re
from contextlib import suppress

from opinions.names.tokens import BRANDS, MAKERS
from products.errors import InputError
from products.imports import values
from products.imports.blocks import Block
from products.imports.headers import kinds, plain
from products.imports.layouts import Fields
from products.imports.options import Options, QuestionError
from products.imports.records import GROUP

_PHONE_NUMBER = re.compile(r"[\d+()x* -]{7,}")
_LEAST_ROWS_TO_JUDGE = 20
# What a rejects file calls a product file's row.
PRODUCT_KIND = "product"


def is_product_file(fields: Fields, sample: Block, headers: tuple[str, ...]) -> bool:
    is_known = bool(sample.layout.when)
    if sample.layout.is_guarded and set(sample["kind"]) == {PRODUCT_KIND}:
        return True
    if fields.keys() & {"text", "html"} or (is_known and "writer" in fields):
        return False
    ids = [first or second for first, second in zip(sample["listing"], sample["id"], strict=True)]
    is_named = fields.keys() & {"product", "title", "name"} and (
        is_known or fields.keys().isdisjoint({"writer", "date", "verified"})
    )
    if (
        is_named
        and all(ids[:1])
        and len(set(ids)) > 0.9 * len(ids)
        and (fields.keys() & {"listing", "brand", "category"} or len(headers) == 2)
    ):
        return True
    if len(sample.faults) == len(sample):
        raise InputError(f"No row can be read. Row {sample.numbers[0]}: {sample.faults[0]}")
    if len(fields) < 2 and _are_data(headers):
        raise InputError("The file has no header. Add a first row that names its columns.")
    listed = ", ".join(header[:40] for header in headers[:40])
    raise QuestionError(
        f"No column is known to hold the review's text. Which does? The columns are: {listed}.",
        "--map text=COLUMN",
    )


def _are_data(headers: tuple[str, ...]) -> bool:
    """As a rating or a date beside a review is."""
    are_numbers = [not re.search(r"[^\W\d]{2}", header) for header in headers]
    return any(are_numbers) and not all(are_numbers) and any(" " in header for header in headers)


def as_product_file(fields: Fields) -> dict[str, str]:
    wanted = {
        "listing": ("listing", "id"),
        "product": ("product", "title", "name"),
        "listing_url": ("listing_url", "url"),
    }
    return {
        name: found[0]
        for name, choices in wanted.items()
        if (found := next((fields[c] for c in choices if c in fields), ()))
    }


def inferred(fields: Fields, sample: Block, options: Options) -> dict[str, str]:
    columns = {}
    if "product" in fields and _is_the_writers_own(fields["product"][0], sample, options):
        columns["product"] = ""
    is_named = bool(options.products) or ("product" in fields and "product" not in columns)
    if "name" in fields and not is_named:
        _check_names_products(fields, sample)
        columns["product"] = fields["name"][0]
    elif "name" in fields and "writer" not in fields:
        columns["writer"] = fields["name"][0]
    is_named = is_named or "name" in fields or not fields.keys().isdisjoint({"listing", "products"})
    if "id" in fields and plain(fields["id"][0]) == "id" and _repeats(sample, "id"):
        columns["id"] = ""
        if not is_named:
            columns["listing"] = fields["id"][0]
    elif "group" in fields and not is_named and all(map(_has_maker, set(sample["group"]))):
        columns["product"] = GROUP
    if "product_stars" in fields and "stars" not in fields and _are_each_reviews(sample):
        columns["stars"] = fields["product_stars"][0]
    if [plain(name) for name in fields.get("date", ())] == ["timestamp"] and _is_crawl_time(sample):
        columns["date"] = ""
    return columns


def _is_the_writers_own(header: str, sample: Block, options: Options) -> bool:
    """A phone number, or the device that an app ran on."""
    if plain(header) == "device":
        return bool(options.products)
    return kinds(header) == {"phone"} and all(
        map(_PHONE_NUMBER.fullmatch, filter(None, sample["product"]))
    )


def _check_names_products(fields: Fields, sample: Block) -> None:
    if not ("writer" in fields or _repeats(sample, "name") or all(map(_is_model, sample["name"]))):
        raise QuestionError(
            f"Does the column “{fields['name'][0]}” hold the product or the writer?",
            f"--map product={fields['name'][0]} or --map writer={fields['name'][0]}",
        )


def _has_maker(name: str) -> bool:
    return any(word in BRANDS or word in MAKERS for word in name.lower().split())


def _are_each_reviews(sample: Block) -> bool:
    """A product's mean rating is the same in all of its rows."""
    rows = set(
        zip(
            sample["product_stars"],
            sample["product"],
            sample["listing"],
            sample["name"],
            strict=True,
        )
    )
    rated = [row for row in rows if row[0]]
    ratings = {row[0] for row in rated}
    return len(ratings) > 1 and (
        all(map(str.isdigit, ratings)) or len(rated) > 1.5 * len({row[1:] for row in rated})
    )


def _is_model(name: str) -> bool:
    """As "Pixel 8" is, and neither a person's name nor "user123"."""
    return bool(re.search(r" \w{0,2}\d", name))


def _repeats(sample: Block, name: str) -> bool:
    """Whether different texts mostly share their value in this field, as they share a product."""
    rows = zip(sample[name], sample["text"], sample["product"], strict=True)
    pairs = {row for row in rows if row[0]}
    return (
        len({(value, product) for value, _, product in pairs}) <= 0.5 * len(pairs)
        and len(pairs) > 3
    )


def _is_crawl_time(sample: Block) -> bool:
    days = set()
    for cell in set(filter(None, values.without_times(sample["date"]))):
        with suppress(ValueError):
            days.add(values.any_day(cell)[0])
    return len(sample) >= _LEAST_ROWS_TO_JUDGE and len(days) == 1 and not sample.layout.when
