import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path
from urllib.request import urlopen

import psycopg

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "products/samples"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, sqlite3.Error, psycopg.Error):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError


class Site(AbstractContextManager):
    """A data folder, and the processes started on it."""

    def __init__(self, home, program=(sys.executable, str(ROOT / "manage.py")), **settings):
        inherited = {
            k: v
            for k, v in os.environ.items()
            if k not in {"DJANGO_SETTINGS_MODULE", "DATABASE_URL", "PYTHONPATH"}
            and not k.startswith("PG")
        }
        self.home, self.program, self.processes = Path(home), program, []
        self.env = inherited | {"TARJIH_HOME": str(home)} | settings
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home / "output.log"

    def __exit__(self, *_):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(15)
            self.kill(process)

    def run(self, *words, check=True, **options):
        done = subprocess.run(
            [*self.program, *map(str, words)],
            env=self.env,
            cwd=self.home,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def json(self, *words):
        return json.loads(self.run(*words, "--json").stdout)

    def start(self, *words, **options):
        with self.log.open("a") as log:
            self.processes.append(
                subprocess.Popen(
                    [*self.program, *map(str, words)],
                    env=self.env,
                    cwd=self.home,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                    **options,
                )
            )
        return self.processes[-1]

    def serve(self, *words):
        port = free_port()
        self.url, server = f"http://127.0.0.1:{port}", self.start("serve", "--port", port, *words)
        wait_for(lambda: f"running at {self.url}" in self.log.read_text() and self.get("/healthz"))
        return server

    @staticmethod
    def kill(process):
        """With all that it started."""
        listed = subprocess.run(
            ["ps", "-e", "-o", "pid=,sess="], capture_output=True, text=True, check=True
        ).stdout
        for pid, session in map(str.split, listed.splitlines()):
            if int(session) == process.pid:
                with suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
        process.wait()

    def get(self, path):
        with urlopen(self.url + path, timeout=60) as response:
            return response.read().decode()

    def sql(self, query):
        url = self.env.get("DATABASE_URL")
        with closing(
            psycopg.connect(url)
            if url
            else sqlite3.connect(f"file:{self.home}/tarjih.sqlite3?mode=ro", uri=True, timeout=60)
        ) as database:
            return database.execute(query).fetchall()

    def python(self, code):
        return self.run("shell", "--no-imports", "-c", code).stdout

    def is_idle(self):
        return not self.sql("SELECT 1 FROM products_job WHERE state IN ('queued', 'running')")


class Postgres(AbstractContextManager):
    @staticmethod
    def programs():
        found = shutil.which("initdb") or max(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
        )
        return found and Path(found).resolve().parent

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="tarjih-postgres-")), free_port()
        self.url = f"postgres://tarjih@127.0.0.1:{self.port}"
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(
            "initdb",
            "--username=tarjih",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync",
        )
        self.control("start")

    def _run(self, program, *words, check=True):
        env = {"PGDATA": str(self.folder / "data"), "PATH": os.environ["PATH"]}
        subprocess.run(
            [self.programs() / program, *words],
            user=self.user,
            cwd=self.folder,
            env=env,
            stdout=subprocess.DEVNULL,
            check=check,
        )

    def control(self, action, check=True):
        options = f"-p {self.port} -k {self.folder} -h 127.0.0.1"
        self._run(
            "pg_ctl",
            action,
            "--wait",
            "--mode=immediate",
            "--log=/dev/null",
            f"--options={options}",
            check=check,
        )

    def _execute(self, statement):
        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as database:
            database.execute(statement)

    def new_database(self, on=None):
        name = f"site{uuid.uuid4().hex}"
        if on:
            shutil.chown(on, self.user)
            self._execute(f"CREATE TABLESPACE {name} LOCATION '{on}'")
        self._execute(f"CREATE DATABASE {name}" + (f" TABLESPACE {name}" if on else ""))
        return f"{self.url}/{name}"

    def drop(self, url):
        name = url.rpartition("/")[2]
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")
        self._execute(f"DROP TABLESPACE IF EXISTS {name}")

    def __exit__(self, *_):
        self.control("stop", check=False)
        shutil.rmtree(self.folder)


class Redis(AbstractContextManager):
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            ["redis-server", "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""],
            stdout=subprocess.DEVNULL,
        )
        wait_for(lambda: socket.create_connection(("127.0.0.1", self.port)).close() or True)

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
