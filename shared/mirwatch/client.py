"""The Python client of a mirwatch server."""

import time
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import httpx
import msgspec

from mirwatch.api import catalog, formats
from mirwatch.api.base import Answer, Params
from mirwatch.api.queries.arms import Arms
from mirwatch.api.queries.associations import Associations
from mirwatch.api.queries.bipartite import Bipartite
from mirwatch.api.queries.cancers import Cancers
from mirwatch.api.queries.candidates import Candidates
from mirwatch.api.queries.clusters import Clusters
from mirwatch.api.queries.complete import Complete
from mirwatch.api.queries.enrich import Enrich
from mirwatch.api.queries.evaluate import Evaluate
from mirwatch.api.queries.evidence import Evidence
from mirwatch.api.queries.hierarchy import Hierarchy
from mirwatch.api.queries.network import Network
from mirwatch.api.queries.news import News
from mirwatch.api.queries.paper import Paper
from mirwatch.api.queries.report import Report
from mirwatch.api.queries.resolve import Resolve
from mirwatch.api.queries.rising import Rising
from mirwatch.api.queries.search import Search
from mirwatch.api.queries.similar import Similar
from mirwatch.api.queries.space import Space
from mirwatch.api.queries.tag import Tag
from mirwatch.api.queries.terms import Terms
from mirwatch.api.queries.trends import Trends
from mirwatch.api.queries.validation import Validation
from mirwatch.api.routes import JobReport, Status
from mirwatch.client_watches import WatchMethods
from mirwatch.errors import MirwatchError, UnavailableError
from mirwatch.settings import load_settings

P = ParamSpec("P")
R = TypeVar("R")

LONGEST_PAUSE = 0.5  # seconds between looks at a job


class ServerError(MirwatchError):
    """The server's refusal, or a job's failure."""

    def __init__(self, message: str, code: str, status: int = 500) -> None:
        super().__init__(message)
        self.code, self.status = code, status


def _method(params: Callable[P, Params[R]]) -> Callable[Concatenate["Client", P], Answer[R]]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Answer[R]:
        return self.ask(params(*args, **kwargs))

    method.__doc__ = params.__doc__
    return method


def _builtin(value: Any) -> Any:
    """Columns and numbers of pandas and NumPy go as they are."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"A {type(value).__name__} cannot be sent as a parameter.")
    return value.tolist()


class Client(WatchMethods):
    """`url` and `token` default to MIRWATCH_URL and MIRWATCH_TOKEN."""

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        settings = load_settings()
        self.url = (url or settings.url or f"http://127.0.0.1:{settings.port}").rstrip("/")
        if token is None and settings.token:
            token = settings.token.get_secret_value()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=120)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    arms = _method(Arms)
    associations = _method(Associations)
    bipartite = _method(Bipartite)
    cancers = _method(Cancers)
    candidates = _method(Candidates)
    clusters = _method(Clusters)
    complete = _method(Complete)
    enrich = _method(Enrich)
    evaluate = _method(Evaluate)
    evidence = _method(Evidence)
    hierarchy = _method(Hierarchy)
    network = _method(Network)
    news = _method(News)
    paper = _method(Paper)
    report = _method(Report)
    resolve = _method(Resolve)
    rising = _method(Rising)
    search = _method(Search)
    similar = _method(Similar)
    space = _method(Space)
    tag = _method(Tag)
    terms = _method(Terms)
    trends = _method(Trends)
    validation = _method(Validation)

    def ask(self, params: Params[R]) -> Answer[R]:
        """Any query. One that may be slow runs as a job, so that it cannot time out."""
        answer: Answer[R] = (
            self._finished(params)["result"]
            if _is_slow(params)
            else self.request("POST", catalog.name_of(params), params)
        )
        return answer

    def export(self, query: str, path: str | PathLike[str], /, **params: Any) -> None:
        """Save a query's rows, all unless `limit` is given, in the format of the path's ending."""
        given = msgspec.to_builtins({"limit": 0} | params, enc_hook=_builtin)
        content = self.download(catalog.find(query).parse(given), formats.of_path(query, path))
        Path(path).write_bytes(content)

    def download(self, params: Params[Any], format_: str) -> bytes:
        """The content of the file that holds a query's answer."""
        name = catalog.name_of(params)
        formats.checked(name, format_)
        if _is_slow(params):
            return self._send("GET", f"jobs/{self._finished(params)['id']}/export.{format_}")
        return self._send("POST", f"export/{name}.{format_}", params)

    def status(self) -> Status:
        status: Status = self.request("GET", "status")
        return status

    def import_file(self, path: str | PathLike[str]) -> dict[str, Any]:
        """Upload a file of papers and wait until they are stored. Returns the counts."""
        with Path(path).open("rb") as file:
            job = self.request("POST", "imports", files={"file": file})
        counts: dict[str, Any] = self.wait(job["id"])
        return counts

    def submit(self, params: Params[Any]) -> str:
        """Start a query as a job. Returns its id, with which anyone can read its result."""
        order = {"query": catalog.name_of(params), "params": params}
        return str(self.request("POST", "jobs", order)["id"])

    def job(self, job_id: str) -> JobReport:
        job: JobReport = self.request("GET", f"jobs/{job_id}")
        return job

    def cancel(self, job_id: str) -> JobReport:
        job: JobReport = self.request("DELETE", f"jobs/{job_id}")
        return job

    def wait(self, job_id: str, timeout: float | None = None) -> Any:
        """A job's result. After `timeout` seconds comes TimeoutError, and the job goes on."""
        return self._done(job_id, timeout)["result"]

    def _finished(self, params: Params[Any]) -> JobReport:
        job_id = self.submit(params)
        try:
            return self._done(job_id, None)
        except KeyboardInterrupt:
            self.cancel(job_id)
            raise

    def _done(self, job_id: str, timeout: float | None) -> JobReport:
        started = time.monotonic()
        while (job := self.job(job_id))["state"] in {"queued", "running"}:
            waited = time.monotonic() - started
            if timeout is not None and waited >= timeout:
                raise TimeoutError(f"The job is still {job['state']} after {timeout:g} seconds.")
            time.sleep(min(0.03 + waited / 10, LONGEST_PAUSE))
        if job["state"] != "done":
            error = job["error"] or {"code": "cancelled", "message": "The job was cancelled."}
            raise ServerError(error["message"], error["code"])
        return job

    def request(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        """Any route under /api/v1, with JSON both ways."""
        content = self._send(method, path, body, **options)
        try:
            return msgspec.json.decode(content or b"null")
        except msgspec.DecodeError:
            raise self._absent("the reply is not JSON") from None

    def _send(self, method: str, path: str, body: object = None, **options: Any) -> bytes:
        if body is not None:
            options |= {"content": msgspec.json.encode(body, enc_hook=_builtin)}
        try:
            response = self._http.request(method, path, **options)
        except httpx.HTTPError as error:
            raise self._absent(error) from None
        if response.is_success:
            return response.content
        try:
            problem = msgspec.json.decode(response.content)["error"]
            raise ServerError(problem["message"], problem["code"], response.status_code)
        except (msgspec.DecodeError, LookupError, TypeError):
            raise self._absent(f"HTTP status {response.status_code}") from None

    def _absent(self, cause: object) -> UnavailableError:
        return UnavailableError(f"No mirwatch server answers at {self.url}: {cause}")


def _is_slow(params: Params[Any]) -> bool:
    return params.heavy or params.as_of is not None
