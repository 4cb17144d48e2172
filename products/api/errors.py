"""Every error of the API is {"error": {"status": 404, "message": "..."}}."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from products.views.access import API_PREFIX, View


def error(status: int, message: str = "") -> JsonResponse:
    response = JsonResponse(
        {"error": {"status": status, "message": message or HTTPStatus(status).phrase}},
        status=status,
    )
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        response["Retry-After"] = "60"
    return response


def one_error_shape(get_response: View) -> View:
    """Also for errors that arise before the API's own code runs."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        is_foreign = response.status_code >= HTTPStatus.BAD_REQUEST and not isinstance(
            response, JsonResponse
        )
        return (
            error(response.status_code)
            if is_foreign and request.path.startswith(API_PREFIX)
            else response
        )

    return middleware
