"""The real stack, as processes that the test starts and stops."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mirwatch import Client
from mirwatch.errors import UnavailableError
from tests.support.library import CLOSED_PORT, TOKEN

MIRWATCH = [sys.executable, "-m", "mirwatch_cli"]


def program(name, *folders):
    """The path of a program. Without it the test is skipped, except in CI."""
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60):
    """The first true result of `check`, which may meanwhile find the server away."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := check():
                return result
        except UnavailableError as error:
            result = error
        assert time.monotonic() < deadline, f"still {result!r} after {seconds} s"
        time.sleep(0.05)


def environment(home, **settings):
    """Settings are given by their names in lower case; PATH and the like, as they are."""
    given = {"home": home, "token": TOKEN, "eutils_url": CLOSED_PORT} | settings
    names = {k if k.isupper() else f"MIRWATCH_{k.upper()}": str(v) for k, v in given.items()}
    return os.environ | names


def with_leases_of(seconds):
    """The settings under which a process's leases are this short."""
    return {"PYTHONPATH": Path(__file__).with_name("short_leases"), "test_lease_seconds": seconds}


def run(home, *arguments, stdin=None, **settings):
    """Run a command to its end."""
    return subprocess.run(
        [*MIRWATCH, *map(str, arguments)],
        env=environment(home, **settings),
        input=stdin,
        capture_output=True,
        text=True,
    )


class Process:
    """A long-running `mirwatch` command, stopped when the block ends."""

    def __init__(self, home, *arguments, **settings):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self._log = self.home / f"{arguments[0]}-{time.monotonic_ns()}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*MIRWATCH, *map(str, arguments)],
                env=environment(home, **settings),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def output(self):
        return self._log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.stop()
        if failure:
            print(self.output)

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()
            self.process.wait()


class Server(Process):
    """`mirwatch up` or `mirwatch serve` on a free port, with a `client` once it answers."""

    def __init__(self, home, command="up", *arguments, **settings):
        super().__init__(home, command, *arguments, **{"port": 0} | settings)

    def __enter__(self):
        try:
            self.url = eventually(lambda: re.search(r"mirwatch is at (\S+)", self.output))[1]
            self.client = Client(self.url, TOKEN)
            eventually(self.client.status)
        except BaseException:
            super().__exit__(True)
            raise
        return self

    def __exit__(self, *failure):
        self.client.__exit__()
        super().__exit__(*failure)

    def settled(self, papers=None, seconds=60):
        """The status, once nothing is pending and, if given, that many papers are stored."""

        def check():
            status = self.client.status()
            done = status["model"] and not status["pending"]
            return done and papers in (None, status["papers"]) and status

        return eventually(check, seconds)
