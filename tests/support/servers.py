"""Real PostgreSQL and Redis servers on loopback, which a test starts, stops, kills and restarts.

Use either in a `with` block. The fixtures `postgres` and `postgres_url` share one PostgreSQL, so a
test that disturbs a server starts its own.
"""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg
import redis

from tests.support.processes import eventually, free_port, program

PASSWORD = "a-password-for-tests"


class _Daemon:
    """Keeps its port and its folder through restarts."""

    user = None

    def __init__(self, password):
        self.password = password
        self.port = free_port()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="mirwatch-server-"))
        self.process = None
        try:
            self._install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        """Returns once the server answers."""
        log = self.folder / "log"
        with log.open("a") as file:
            self.process = subprocess.Popen(
                self._command(),
                user=self.user,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )
        eventually(lambda: self.process.poll() is not None or self._answers())
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        """Shut down in order, without waiting for clients."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    def kill(self):
        """kill -9 of the server and all its children."""
        server = psutil.Process(self.process.pid)
        server.suspend()  # so that it starts no more of them
        children = server.children(recursive=True)
        for process in (*children, server):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        eventually(lambda: not any(map(_is_alive, children)))

    def restart(self):
        self.stop()
        self.start()


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Postgres(_Daemon):
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root

    def __init__(self, password=PASSWORD):
        super().__init__(password)
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.programs = Path(program("initdb", *debian)).resolve().parent
        self._numbers = count(1)

    def url(self, database):
        return f"postgresql://mirwatch:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self, name=None, options=""):
        """The URL of a new, empty database."""
        name = name or f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _install(self):
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
        options = "-D data -U mirwatch --pwfile password -A scram-sha-256 -E UTF8 --locale C -N"
        command = [self.programs / "initdb", *options.split()]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def _command(self):
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "dynamic_shared_memory_type": "mmap",  # a killed server leaves nothing in /dev/shm
            "fsync": "off",
            "full_page_writes": "off",
        }
        options = (f"--{name}={value}" for name, value in settings.items())
        return [self.programs / "postgres", "-D", "data", *options]

    def _answers(self):
        with suppress(psycopg.OperationalError):
            self.execute("SELECT 1")
            return True


class Redis(_Daemon):
    """Keeps nothing through a restart."""

    def __init__(self, password=PASSWORD):
        super().__init__(password)
        self.program = program("redis-server")
        self.url = f"redis://:{password}@127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url)

    def flush(self):
        with self.client() as client:
            client.flushall()

    def _install(self):
        settings = f'bind 127.0.0.1\nport {self.port}\nrequirepass {self.password}\nsave ""\n'
        (self.folder / "redis.conf").write_text(settings)

    def _command(self):
        return [self.program, "redis.conf"]

    def _answers(self):
        with suppress(redis.ConnectionError), self.client() as client:
            return client.ping()
