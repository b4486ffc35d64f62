"""The Python client of a mirwatch server."""

import time
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import httpx
import msgspec

from mirwatch.api import catalog
from mirwatch.api.base import Answer, Params
from mirwatch.api.queries.associations import Associations
from mirwatch.api.queries.evidence import Evidence
from mirwatch.api.queries.resolve import Resolve
from mirwatch.api.queries.search import Search
from mirwatch.api.queries.similar import Similar
from mirwatch.api.queries.tag import Tag
from mirwatch.api.queries.terms import Terms
from mirwatch.api.routes import JobReport, Status
from mirwatch.errors import MirwatchError, UnavailableError
from mirwatch.settings import load_settings

P = ParamSpec("P")
R = TypeVar("R")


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


class Client:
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
        self._http.close()

    associations = _method(Associations)
    evidence = _method(Evidence)
    resolve = _method(Resolve)
    search = _method(Search)
    similar = _method(Similar)
    tag = _method(Tag)
    terms = _method(Terms)

    def ask(self, params: Params[R]) -> Answer[R]:
        answer: Answer[R] = self.request("POST", catalog.name_of(params), params)
        return answer

    def status(self) -> Status:
        status: Status = self.request("GET", "status")
        return status

    def import_file(self, path: str | PathLike[str]) -> dict[str, Any]:
        """Upload a file of papers and wait until they are stored. Returns the counts."""
        with Path(path).open("rb") as file:
            job = self.request("POST", "imports", files={"file": file})
        counts: dict[str, Any] = self.wait(job["id"])
        return counts

    def wait(self, job_id: str) -> Any:
        """A job's result, once it has one."""
        while True:
            job: JobReport = self.request("GET", f"jobs/{job_id}")
            if job["state"] == "done":
                return job["result"]
            if job["state"] not in {"queued", "running"}:
                error = job["error"] or {"code": "cancelled", "message": "The job was cancelled."}
                raise ServerError(error["message"], error["code"])
            time.sleep(0.1)

    def request(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        if body is not None:
            options |= {"content": msgspec.json.encode(body)}
        try:
            response = self._http.request(method, path, **options)
            value = msgspec.json.decode(response.content)
        except (httpx.HTTPError, msgspec.DecodeError) as error:
            raise UnavailableError(f"No mirwatch server answers at {self.url}: {error}") from None
        if response.is_error:
            problem = value["error"]
            raise ServerError(problem["message"], problem["code"], response.status_code)
        return value
