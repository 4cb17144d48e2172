import json
import os
import queue
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from threading import Thread
from typing import IO, Any

from django.core.management import BaseCommand, CommandError

from opinions import lines, methods
from opinions.cores import usable_cores
from opinions.method import Method

_AHEAD = 256


class Command(BaseCommand):
    help = "Analyzes JSON Lines of texts, and writes one line for each. Needs no database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", default="-", help="default: standard input")
        parser.add_argument(
            "--method", choices=list(methods.METHODS), default=methods.DEFAULT_METHOD
        )

    def handle(self, *, file: str, method: str, **_: Any) -> None:
        failed = 0
        try:
            with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as source:  # noqa: PTH123
                for answer, is_last in _answers(methods.load(method), source):
                    failed += "error" in answer
                    sys.stdout.buffer.write(
                        json.dumps(answer, ensure_ascii=False).encode(errors="replace") + b"\n"
                    )
                    if is_last:
                        sys.stdout.flush()
        except BrokenPipeError:
            os._exit(0)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        if failed:
            raise CommandError(
                f'Lines that could not be read: {failed}. Each one\'s answer has the reason as "error".'
            )


def _answer(method: Method, number: int, line: bytes) -> dict[str, Any]:
    try:
        request = lines.Request.from_json(json.loads(line))
    except (ValueError, RecursionError) as error:
        return {"error": f"line {number}: {error}"}
    return lines.analyze(method, request)


def _answers(method: Method, source: IO[bytes]) -> Iterator[tuple[dict[str, Any], bool]]:
    """In order, each with whether it is the last for now. A caller may wait for it before it writes more."""
    pending: queue.Queue[Future[dict[str, Any]] | None] = queue.Queue(_AHEAD)
    with ThreadPoolExecutor(usable_cores()) as pool:

        def feed() -> None:
            try:
                for number, line in enumerate(source, 1):
                    if line.strip():
                        pending.put(pool.submit(_answer, method, number, line))
            finally:
                pending.put(None)

        Thread(target=feed, daemon=True).start()
        while future := pending.get():
            yield future.result(), pending.empty()
