import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil

from tests.support.processes import Server, eventually

# So that the outcome does not depend on how busy the machine is.
PATIENT = "from mirwatch_query.web import worker; worker.DEFER_SECONDS = 0.2"


def shares(server, count):
    """How many of some clients that connect at once, and stay, each worker serves."""
    url = urlsplit(server.url)
    with ExitStack() as stack:
        clients = [
            stack.enter_context(socket.create_connection((url.hostname, url.port), 30))
            for _ in range(count)
        ]
        for client in clients:
            client.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert all(client.recv(12) == b"HTTP/1.1 200" for client in clients)
        ports = {client.getsockname()[1] for client in clients}
        return [
            sum(bool(each.raddr) and each.raddr.port in ports for each in worker.net_connections())
            for worker in psutil.Process(server.process.pid).children()
        ]


def test_clients_that_keep_their_connections_are_shared_between_workers(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(PATIENT)
    with Server(tmp_path / "home", "serve", web_workers=2, PYTHONPATH=tmp_path) as server:
        eventually(lambda: all(shares(server, 4)))  # both have started

        assert all(min(shares(server, 12)) >= 3 for _ in range(4))
