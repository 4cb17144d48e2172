import csv
import io
import json

from django.core.management import call_command

from products import tasks
from products.catalog import names
from products.counting import ledger
from products.imports import loading
from products.imports.options import Options
from products.jobs import queue
from products.models import Product, Stage, Text, Total, writing
from products.summaries import build

LONG = "I have used this for three whole weeks now and the battery is still really excellent"


def table(*rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def json_lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def reviews(product, *texts):
    return json_lines(*({"product": product, "text": text} for text in texts))


def begin(content, dry_run=False, **options):
    source = loading.receive(
        io.BytesIO(content.encode() if isinstance(content, str) else content),
        "crawl",
        Options(**options),
    )
    loading.start(source, dry_run)
    return source


def attempt(content, **options):
    source = begin(content, **options)
    tasks.finish(source.job)
    source.refresh_from_db()
    return source


def load(content, **options):
    source = attempt(content, **options)
    assert source.job.state == "done", source.job.error
    return source


def outcomes(source):
    return {name: count for name, count in source.counts.items() if count and name != "read"}


def work():
    while tasks.run_one():
        pass


def summary(name):
    return build.summary([names.find(name)]).products[0]


def totals():
    slugs = dict(Product.objects.values_list("pk", "slug"))
    rows = Total.objects.exclude(count=0).values_list(*ledger.KEY, "count")
    return {
        (slugs.get(product), kind, feature, value, slugs.get(other)): count
        for product, kind, feature, value, other, count in rows
    }


def assert_totals_are_true():
    """They equal those of analyzing every stored text afresh."""
    stored = totals()
    Text.objects.update(stage=Stage.TO_ANALYZE)
    tasks.finish(queue.refresh("Afresh"))
    with writing() as site:
        for product in Product.objects.all():
            ledger.rebuild(site, product.pk)
    assert stored == totals()


def command(*words):
    output = io.StringIO()
    call_command(*map(str, words), stdout=output, stderr=io.StringIO())
    return output.getvalue()
