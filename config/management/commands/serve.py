import os
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command

from config.supervisor import supervise
from opinions.cores import usable_cores
from products import accounts, tasks
from products.imports import samples
from products.management.base import SiteCommand
from products.models import Site


class Command(SiteCommand):
    help = "Starts the web server and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--demo", action="store_true", help="load the samples into a new data folder"
        )
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--no-worker", action="store_true", help="leave jobs to `tarjih worker`"
        )

    def handle(self, *, demo: bool, host: str, port: int, no_worker: bool, **_: Any) -> None:
        address = _free_address(host, port)
        call_command(
            "collectstatic",
            interactive=False,
            verbosity=0,
            ignore_patterns=["widgetbundle.js", "datasets"],
        )
        if demo and samples.is_new_site():
            self.stdout.write("Loading the samples...")
            for job in samples.load():
                tasks.finish(job)
        Site.objects.update_or_create(pk=1, defaults={"was_served": True})
        shown = f"[{host}]" if ":" in host else host
        everywhere = address in {"0.0.0.0", "::"}  # noqa: S104
        os.environ["TARJIH_HOSTS"] = ",".join(
            [*settings.ALLOWED_HOSTS, "*" if everywhere and not settings.PUBLIC_URL else shown]
        )
        self.pending = self._greeting(
            settings.PUBLIC_URL or f"http://{'localhost' if everywhere else shown}:{port}"
        )
        commands = {"web server": _web_server(address, port)}
        if not no_worker:
            commands["worker"] = [sys.executable, "-m", "config", "worker"]
        try:
            supervise(commands, lambda: self._greet_when_listening(address, port))
        except ChildProcessError as error:
            raise CommandError(error) from error

    def _greeting(self, url: str) -> str:
        link = accounts.setup_link()
        setup = f"Create the admin account with this one-time link: {url}{link}\n" if link else ""
        return f"Tarjih is running at {url}/ with its data in {settings.HOME}\n{setup}"

    def _greet_when_listening(self, address: str, port: int) -> None:
        if self.pending:
            try:
                socket.create_connection((address, port), timeout=1).close()
            except OSError:
                return
            self.stdout.write(self.pending)
            self.stdout.flush()
            self.pending = ""


def _free_address(host: str, port: int) -> str:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error}. Try another --port."
        ) from error


def _web_server(address: str, port: int) -> list[str]:
    return [
        *(
            sys.executable,
            "-m",
            "granian",
            "--interface",
            "wsgi",
            "--host",
            address,
            "--port",
            str(port),
        ),
        *(
            "--workers",
            str(min(usable_cores(), 4)),
            "--blocking-threads",
            "4",
            "--respawn-failed-workers",
        ),
        *("--workers-kill-timeout", "3", "--log-level", "error", "config.wsgi:application"),
    ]
