"""Bulk writes that build no model instances, which cost several times what the database does."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _quoted(names: Iterable[str]) -> list[str]:
    return [connection.ops.quote_name(name) for name in names]


def _table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _insert_sql(model: type[models.Model], columns: Sequence[str]) -> str:
    return f"INSERT INTO {_table(model)} ({', '.join(_quoted(columns))}) VALUES ({', '.join(['%s'] * len(columns))})"  # noqa: S608


def insert(
    model: type[models.Model],
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    using: str = DEFAULT_DB_ALIAS,
) -> None:
    if not rows:
        return
    database = connections[using]
    with database.cursor() as cursor:
        if database.vendor != "postgresql":
            cursor.executemany(_insert_sql(model, columns), rows)
            return
        statement = f"COPY {_table(model)} ({', '.join(_quoted(columns))}) FROM STDIN"
        with database.wrap_database_errors, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)


def update(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """Each row holds the columns' values, then the id."""
    assignments = ", ".join(f"{column} = %s" for column in _quoted(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {_table(model)} SET {assignments} WHERE id = %s", rows)  # noqa: S608


def add(
    model: type[models.Model],
    key: Sequence[str],
    amounts: Sequence[str],
    rows: Sequence[Sequence[Any]],
) -> None:
    """Adds each row's amounts to those stored under its key, which is new or unique."""
    sums = ", ".join(
        f"{column} = {_table(model)}.{column} + excluded.{column}" for column in _quoted(amounts)
    )
    conflict = f"ON CONFLICT ({', '.join(_quoted(key))}) DO UPDATE SET {sums}"
    with connection.cursor() as cursor:
        cursor.executemany(f"{_insert_sql(model, [*key, *amounts])} {conflict}", rows)


def prepared(field: Any, value: Any) -> Any:
    """A value as the database wants it, for a field such as JSON whose form differs between them."""
    return field.get_db_prep_save(value, connection)
