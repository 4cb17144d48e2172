import time

from django.core.cache import cache
from django.http import HttpRequest

from products.views.access import client_address


def is_over(request: HttpRequest, what: str, most_a_minute: int, who: int | None = None) -> bool:
    """Counts this request against the user's or the address's allowance for the current minute."""
    key, minute = f"{what}:{who or client_address(request)}", int(time.time() // 60)
    counted, count = cache.get(key, (minute, 0))
    count = count + 1 if counted == minute else 1
    cache.set(key, (minute, count), 60)
    return count > most_a_minute
