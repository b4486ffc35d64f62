"""The stand-in's HTTP server."""

import threading
import time
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

from infra.pubmed_standin.faults import Fault, Faults
from infra.pubmed_standin.library import Library
from infra.pubmed_standin.replies import Reply, Request, answer


class PubMed(Library):
    """Serves at `url` within a `with` block. `second` shortens the rate limit's period."""

    def __init__(self, port: int = 0, second: float = 1.0) -> None:
        super().__init__()
        self.faults = Faults()
        self.requests: list[Request] = []
        self.over_rate: list[Request] = []  # those refused for coming too fast
        self.closing = threading.Event()
        self._port = port
        self._second = second
        self._admitting = threading.Lock()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._port}/entrez/eutils"

    def __enter__(self) -> Self:
        self.closing.clear()
        self._server = ThreadingHTTPServer(("127.0.0.1", self._port), partial(_Handler, self))
        self._port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def admit(self, utility: str, method: str, params: dict[str, str]) -> tuple[Request, bool]:
        """Log a request, and say whether it is within the rate."""
        with self._admitting:
            request = Request(time.monotonic(), utility, method, params)
            recent = self.requests[-request.limit :]
            within = len(recent) < request.limit or request.time - recent[0].time >= self._second
            self.requests.append(request)
            self.over_rate += [] if within else [request]
            return request, within


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, pubmed: PubMed, *args: Any) -> None:
        self.pubmed = pubmed
        with suppress(ConnectionError):
            super().__init__(*args)

    def do_POST(self) -> None:
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        params = {key: ",".join(values) for key, values in parse_qs(f"{url.query}&{form}").items()}
        request, within_rate = self.pubmed.admit(PurePosixPath(url.path).stem, self.command, params)
        fault = self.pubmed.faults.draw(request.utility) if within_rate else Fault.RATE
        if fault is Fault.SILENCE:
            self.rfile.read()  # until the client hangs up
        else:
            self._send(answer(self.pubmed, request, fault), fault)

    def do_GET(self) -> None:
        self.do_POST()

    def _send(self, reply: Reply, fault: Fault | None) -> None:
        halved = fault in {Fault.ENDLESS, Fault.CUT, Fault.TRUNCATED}
        body = reply.body[: len(reply.body) // 2] if halved else reply.body
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        if fault is not Fault.ENDLESS:
            self.send_header("Content-Length", str(len(reply.body if fault is Fault.CUT else body)))
        self.end_headers()
        self.wfile.write(body)
        while fault is Fault.ENDLESS and not self.pubmed.closing.wait(0.02):
            self.wfile.write(b" ")

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are logged in `PubMed.requests`."""
