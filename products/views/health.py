from datetime import timedelta

from celery import current_app
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from kombu.exceptions import OperationalError

from products.models import Worker
from products.views.access import public

_WORKER_SILENCE = timedelta(seconds=60)


def _broker_answers() -> bool:
    try:
        with current_app.connection_for_read(connect_timeout=2) as broker:
            broker.ensure_connection(max_retries=0)
    except (OperationalError, OSError):
        return False
    return True


@public
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Pages need only the database. With `?strict`, any failed check is a 503."""
    try:
        checks = {
            "database": True,
            "worker": Worker.objects.filter(seen_at__gt=timezone.now() - _WORKER_SILENCE).exists(),
        }
    except Error:
        checks = {"database": False, "worker": False}
    checks["broker"] = _broker_answers()
    is_up = all(checks.values()) if "strict" in request.GET else checks["database"]
    status = "ok" if all(checks.values()) else "degraded" if checks["database"] else "down"
    return JsonResponse({"status": status, **checks}, status=200 if is_up else 503)
