"""Bulk writes that build no model instances, which cost several times what the database does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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


def insert_columns(model: type[models.Model], columns: Mapping[str, Sequence[Any]]) -> None:
    """SQLite's driver takes strings and numbers several times as fast as nulls, truths and dates."""
    plain: dict[str, Iterable[Any]] = {}
    for name, cells in columns.items():
        if not cells or (cells[0] is None and cells.count(None) == len(cells)):
            continue
        field = model._meta.get_field(name)
        if isinstance(field, models.BooleanField | models.DateField):
            spell = int if isinstance(field, models.BooleanField) else str
            plain[name] = map({c: spell(c) for c in set(cells) - {None}}.get, cells)
        else:
            plain[name] = cells
    insert(model, list(plain), list(zip(*plain.values(), strict=True)))


def insert_query(
    model: type[models.Model], columns: Sequence[str], rows: models.QuerySet[Any, Any]
) -> None:
    select, parameters = rows.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {_table(model)} ({', '.join(_quoted(columns))}) {select}", parameters
        )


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
