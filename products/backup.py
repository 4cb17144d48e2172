"""A backup is a zip file: the data as an SQLite database, whatever the site runs on, and the reports."""

import json
import shutil
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, models, transaction
from django.db.migrations.loader import MigrationLoader

from products.errors import InputError
from products.models import Import, Report, bulk, writing

FORMAT = 1
DATABASE, MANIFEST, FILES = "tarjih.sqlite3", "backup.json", "files/"
_ASIDE = "backup"
_ROWS_A_WRITE = 5000
_CONVERTED = (models.JSONField, models.DateField, models.FileField)


@contextmanager
def _opened(path: Path) -> Iterator[None]:
    """The SQLite file as a second database, brought up to today's schema."""
    given = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    connections.settings[_ASIDE] = connections.configure_settings({DEFAULT_DB_ALIAS: given})[
        DEFAULT_DB_ALIAS
    ]
    try:
        loader = MigrationLoader(connections[_ASIDE])
        if set(loader.applied_migrations) - set(loader.disk_migrations):
            raise InputError("The backup was made by a later Tarjih. Upgrade first.")
        call_command("migrate", database=_ASIDE, interactive=False, verbosity=0)
        yield
    finally:
        connections[_ASIDE].close()
        del connections[_ASIDE], connections.settings[_ASIDE]


def _copy(source: str, target: str) -> None:
    """Replaces every row of the target. Runs inside a transaction on it."""
    tables, into = apps.get_models(include_auto_created=True), connections[target]
    with into.cursor() as cursor:
        for statement in into.ops.sql_flush(no_style(), [model._meta.db_table for model in tables]):
            cursor.execute(statement)
        for model in tables:
            fields = model._meta.concrete_fields
            rows = (
                model._base_manager.using(source)
                .values_list(*(field.attname for field in fields))
                .iterator(_ROWS_A_WRITE)
            )
            ready = (
                [
                    f.get_db_prep_save(v, into) if isinstance(f, _CONVERTED) else v
                    for f, v in zip(fields, row, strict=True)
                ]
                for row in rows
            )
            for batch in bulk.batched(ready, _ROWS_A_WRITE):
                bulk.insert(model, [str(field.column) for field in fields], batch, target)
        for statement in into.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _snapshot(path: Path) -> None:
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
        return
    with (
        _opened(path),
        transaction.atomic(_ASIDE),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        _copy(DEFAULT_DB_ALIAS, _ASIDE)


def _report_files() -> list[str]:
    folders = (
        f"reports/{pk}" for pk in Report.objects.exclude(snapshot=None).values_list("pk", flat=True)
    )
    return [
        f"{folder}/{name}"
        for folder in folders
        if default_storage.exists(f"{folder}/report.jsonl")
        for name in default_storage.listdir(folder)[1]
    ]


def save(output: Path) -> None:
    """Uploads that are being read are left out, since they hold writers' names."""
    with TemporaryDirectory(dir=output.parent) as folder:
        database, draft = Path(folder, DATABASE), Path(folder, "draft")
        _snapshot(database)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, json.dumps({"format": FORMAT}))
            archive.write(database, DATABASE)
            for name in _report_files():
                with (
                    default_storage.open(name) as file,
                    archive.open(FILES + name, "w", force_zip64=True) as member,
                ):
                    shutil.copyfileobj(file, member)
        draft.chmod(0o600)
        draft.replace(output)


def restore(path: Path, replace: bool) -> None:
    if not replace and (Import.objects.exists() or User.objects.exists()):
        raise InputError("This site has data already. Add --replace to overwrite all of it.")
    try:
        with zipfile.ZipFile(path) as archive, TemporaryDirectory(dir=settings.HOME) as folder:
            if json.loads(archive.read(MANIFEST))["format"] > FORMAT:
                raise InputError("The backup was made by a later Tarjih. Upgrade first.")
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} is damaged")
            replaced = _report_files()
            with _opened(Path(archive.extract(DATABASE, folder))), writing():
                _copy(_ASIDE, DEFAULT_DB_ALIAS)
            _restore_files(archive, replaced)
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a whole Tarjih backup ({error}).") from error
    except DatabaseError as error:
        raise InputError(f"Nothing was restored. The database said: {error}") from error


def _restore_files(archive: zipfile.ZipFile, replaced: list[str]) -> None:
    names = [name.removeprefix(FILES) for name in archive.namelist() if name.startswith(FILES)]
    for name in {*replaced, *names}:
        default_storage.delete(name)
    for name in names:
        with archive.open(FILES + name) as member:
            default_storage.save(name, File(member))
