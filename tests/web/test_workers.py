import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil

from tests.support.processes import Server, eventually

# So that the outcome does not depend on how busy the machine is.
PATIENT = "from mirwatch_query.web import worker; worker.DEFER_SECONDS = 0.5"


def connections(server):
    workers = psutil.Process(server.process.pid).children()
    return [sum(bool(each.raddr) for each in worker.net_connections("tcp")) for worker in workers]


def shares(server, count):
    """How many of some clients that connect at once, and stay, each worker takes."""
    url = urlsplit(server.url)
    eventually(lambda: not any(connections(server)))
    with ExitStack() as stack:
        for _ in range(count):
            stack.enter_context(socket.create_connection((url.hostname, url.port), 30))
        return eventually(lambda: sum(taken := connections(server)) == count and taken)


def test_clients_that_keep_their_connections_are_shared_between_workers(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(PATIENT)
    with Server(tmp_path / "home", "serve", web_workers=2, PYTHONPATH=tmp_path) as server:
        eventually(lambda: all(shares(server, 4)))  # both have started

        rounds = [shares(server, 8) for _ in range(3)]

    assert min(map(min, rounds)) >= 2, rounds
