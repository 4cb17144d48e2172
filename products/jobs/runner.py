"""Runs one claimed chunk, and decides what its failure means."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection

from products.errors import InputError
from products.jobs import queue
from products.jobs.leases import Lease, LostLeaseError
from products.models import Job

log = logging.getLogger(__name__)
MOST_ATTEMPTS = 5


def run(lease: Lease, step: Callable[[Lease], None]) -> None:
    if lease.chunk.attempts >= MOST_ATTEMPTS:
        log.error("Job %s failed, as one step keeps stopping its process.", lease.job_id)
        queue.end(
            lease.job_id,
            Job.State.FAILED,
            f"One step stopped its process {MOST_ATTEMPTS} times. Is memory short?",
        )
        return
    try:
        with lease.kept_alive():
            step(lease)
    except LostLeaseError:
        log.info("Job %s: chunk %s is no longer ours.", lease.job_id, lease.chunk.pk)
    except InputError as error:
        queue.end(lease.job_id, Job.State.FAILED, str(error))
    except (OperationalError, InterfaceError) as error:
        connection.close()
        if lease.chunk.attempts + 1 < MOST_ATTEMPTS:
            log.warning("Job %s will try again. The database said: %s", lease.job_id, error)
            lease.release(timedelta(seconds=2))
        else:
            log.error("Job %s failed. The database said: %s", lease.job_id, error)
            queue.end(lease.job_id, Job.State.FAILED, f"The database failed: {error}")
    except Exception as error:
        log.exception("Job %s failed.", lease.job_id)
        queue.end(lease.job_id, Job.State.FAILED, f"{type(error).__name__}: {error}")
    except KeyboardInterrupt:
        lease.release()
        raise
