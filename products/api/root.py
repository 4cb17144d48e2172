from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from products.api import reading, work
from products.api.access import ANYONE
from products.api.errors import error
from products.errors import InputError


def _private_too(view: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*args: Any, **kwargs: Any) -> Any:
        return (login_required(view) if settings.PRIVATE else view)(*args, **kwargs)

    return checked


api = NinjaAPI(
    title="Tarjih", version="1", auth=ANYONE, urls_namespace="api", docs_decorator=_private_too
)
api.docs.settings["validatorUrl"] = None  # type: ignore[attr-defined]
api.add_router("", reading.router)
api.add_router("", work.router)


def _refused(request: HttpRequest, problem: Any) -> HttpResponse:
    return error(problem.status_code, str(problem))


def _invalid(request: HttpRequest, problem: Any) -> HttpResponse:
    return error(400, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in problem.errors))


api.add_exception_handler(ValidationError, _invalid)
api.add_exception_handler(InputError, lambda request, problem: error(400, str(problem)))
api.add_exception_handler(HttpError, _refused)
api.add_exception_handler(Http404, lambda request, problem: error(404))
