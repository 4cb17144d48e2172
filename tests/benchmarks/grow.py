"""Makes a site ten times as large by copying its texts with their findings and votes."""

from django.db import connection, transaction
from django.db.models import F, Max

from products.models import Comparison, Mention, Opinion, Product, Supply, Text, Total, Vote

TIMES = 10


@transaction.atomic
def grow():
    last = Text.objects.aggregate(last=Max("pk"))["last"]
    changed = {
        "id": "id + n * {last}",
        "text_id": "text_id + n * {last}",
        "identity": "n || substr(identity, 3)",
        "copy_key": "copy_key / 16 + n",
    }
    copies = " UNION ALL ".join(f"SELECT {n} AS n" for n in range(1, TIMES))
    with connection.cursor() as cursor:
        for model in (Text, Supply, Opinion, Comparison, Mention, Vote):
            columns = [
                field.column
                for field in model._meta.concrete_fields
                if model is Text or not field.primary_key
            ]
            names = ", ".join(f'"{column}"' for column in columns)
            values = ", ".join(
                changed.get(column, f'"{column}"').format(last=last) for column in columns
            )
            cursor.execute(
                f"INSERT INTO {model._meta.db_table} ({names}) SELECT {values} FROM ({copies}) copies CROSS JOIN {model._meta.db_table}"
            )
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence('products_text', 'id'), %s)", [last * TIMES]
            )
    Total.objects.update(count=F("count") * TIMES)
    Product.objects.update(text_count=F("text_count") * TIMES)
