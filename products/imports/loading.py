"""Starts an import, and runs the step that reads its file."""

import gc
import uuid
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

from products.analysis import settling
from products.errors import InputError
from products.imports import files, history
from products.imports.loader import Loader
from products.imports.options import Options, QuestionError
from products.imports.survey import survey
from products.jobs import queue
from products.jobs.leases import Lease
from products.models import Import, Job


def receive(file: IO[bytes], name: str, options: Options, is_sample: bool = False) -> Import:
    """Keeps a copy where any worker can read it, until the import is done."""
    files.check_size(file.seek(0, 2))
    source = Import(name=name[:200], options=options.as_json(), is_sample=is_sample)
    try:
        source.file.save(uuid.uuid4().hex, File(file))
    except OSError as error:
        raise InputError(f"The file cannot be stored: {error.strerror}.") from error
    return source


@transaction.atomic
def start(source: Import, dry_run: bool = False, owner: User | None = None) -> Job:
    steps = queue.import_steps(source.pk, dry_run)
    source.job = queue.create(f"{'Try' if dry_run else 'Import'} {source.name}", steps, owner)
    source.is_dry_run, source.total = dry_run, None
    source.save()
    source.forget_counts()
    return source.job


def run(lease: Lease) -> None:
    source = Import.objects.get(pk=lease.payload["import"])
    if not source.file or not source.file.storage.exists(source.file.name):
        raise InputError(
            "The uploaded file is no longer kept. Load it again: nothing will count twice."
        )
    with lease.committing():
        stopped = settling.give_up_stopped()
    for pk in (*stopped, source.pk):  # Or their rows would pass for ones that were stored before.
        history.take_back(lease, pk)
    options = Options(**source.options)
    gc.freeze()  # Or the rows' many tuples have every loaded library searched for garbage.
    try:
        with source.file.open("rb") as file, TemporaryFile(dir=settings.HOME) as spool:
            surveys = [survey(document, options, spool) for document in files.documents(file.file)]
            Loader(lease, source, options).load(surveys)
    except QuestionError as error:
        Job.objects.filter(pk=lease.job_id).update(result={"question": error.question})
        raise
    except InputError:
        source.discard_file()
        raise
    finally:
        gc.unfreeze()
    lease.finish()
