"""Those who use the stack while it is being broken, and what they saw."""

import json
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.support.library import SIGNED
from tests.support.processes import eventually

# No paper of either corpus names these, so only the test's own papers do.
MARKED = ("miR-4798", "miR-4799")


class Receiver(ThreadingHTTPServer):
    """A webhook on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Delivery)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.calls, self.arrived, self.refusals = [], {}, 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def refuse(self, calls):
        self.refusals = calls


class _Delivery(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        with suppress(ConnectionError, json.JSONDecodeError):  # the sender was killed
            event = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            if refused := server.refusals > 0:
                server.refusals -= 1
            else:
                server.calls.append(event)
                server.arrived.setdefault((event["kind"], event["pmid"]), time.monotonic())
            self.send_response(503 if refused else 204)
            self.end_headers()

    def log_message(self, *_):
        pass


class Api:
    def __init__(self, url):
        self.http = httpx.Client(base_url=f"{url}/api/v1", headers=SIGNED, timeout=40)
        self.statuses = Counter()

    def attempt(self, method, path, **options):
        """The answer, or None while the server or its database is away."""
        try:
            reply = self.http.request(method, path, **options)
        except httpx.TransportError:
            self.statuses["no answer"] += 1
            return None
        self.statuses[reply.status_code] += 1
        return reply.json() if reply.is_success else None

    def insist(self, method, path, **options):
        return eventually(lambda: self.attempt(method, path, **options))


class _Routine:
    """Takes a `step` again and again, for as long as a `with` block lasts."""

    def __init__(self, api):
        self.api, self._done = api, threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()

    def _run(self):
        while not self._done.wait(0.2):
            self.step()


class Reader(_Routine):
    def __init__(self, api):
        super().__init__(api)
        self.seen = defaultdict(set)  # by model and question, each different answer
        self.answers = 0

    def step(self):
        for mirna in MARKED:
            self._ask("associations", mirna, lambda rows: sum(row["papers"] for row in rows))
            self._ask("evidence", mirna, _counted_papers)

    def _ask(self, query, mirna, count):
        params = {"mirna": mirna, "disease": "scurvy", "limit": 0}
        if answer := self.api.attempt("GET", query, params=params):
            model = answer["model"]
            self.seen[model["version"]].add((model["papers"], count(answer["rows"])))
            self.answers += 1

    def torn_models(self):
        """Every marked paper names both miRNAs, so all four counts of one model must agree."""
        return {version: counts for version, counts in self.seen.items() if len(counts) > 1}


def _counted_papers(evidence):
    return len({row["pmid"] for row in evidence if not row["retracted"]})


class Submitter(_Routine):
    """Submits the jobs that it is given, and follows each to its end."""

    def __init__(self, api):
        super().__init__(api)
        self.unsent, self.open, self.ended, self.ended_at = {}, {}, {}, {}

    def submit(self, name, path, **options):
        self.unsent[name] = path, options

    def step(self):
        for name, (path, options) in list(self.unsent.items()):
            if job := self.api.attempt("POST", path, **options):
                self.open[name] = job["id"]
                del self.unsent[name]
        for name, job_id in list(self.open.items()):
            job = self.api.attempt("GET", f"jobs/{job_id}")
            if job and job["state"] not in {"queued", "running"}:
                self.ended[name], self.ended_at[name] = job, time.monotonic()
                del self.open[name]
