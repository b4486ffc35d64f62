"""The list report. A list travels only in the bodies of requests, and lives only in its job."""

from base64 import b64decode, b64encode
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
from flask import Blueprint, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue

from mirwatch.api import catalog
from mirwatch.api.queries.report import Report
from mirwatch.errors import BadInputError, NotFoundError, TooLargeError, UnknownNameError
from mirwatch.list_files import AmbiguousTableError, table_text
from mirwatch.store import jobs
from mirwatch.store.jobs import Job
from mirwatch_query import lookup, submitting
from mirwatch_query.lists.reading import read_list
from mirwatch_query.lists.showing import VIEWS, shown
from mirwatch_query.web.plumbing import context, runtime

PAGE_ROWS = 50
EXAMPLE_DISEASE = "hepatocellular carcinoma"
CHOICES = (
    *("disease", "name_column", "fold_column", "p_column", "scale"),
    *("max_p", "min_log2_fold", "background"),
)
_PRIVATE = ("/report", "/api/v1/report", "/api/v1/export/report.", "/api/v1/jobs")
_MISTAKES = (BadInputError, TooLargeError, UnknownNameError)

blueprint = Blueprint("report", __name__, url_prefix="/report")


@blueprint.after_app_request
def keep_private(response: Response) -> Response:
    if request.path.startswith(_PRIVATE):
        response.headers.update({"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})
    return response


@blueprint.get("")
def form() -> str:
    example = "example" in request.args
    given = {"disease": EXAMPLE_DISEASE if example else request.args.get("disease", "")}
    if example:
        given["names"] = (files("mirwatch_query.lists") / "example.tsv").read_text("utf-8")
    return render_template("report/form.html", given=given, example=example)


@blueprint.post("")
def start() -> ResponseReturnValue:
    content = b""
    try:
        content = _uploaded()
        return _submitted({"table": _table(content)})
    except _MISTAKES as mistake:
        # A browser forgets its file, so the form carries it for as long as it can be of use.
        keeps = isinstance(mistake, AmbiguousTableError | UnknownNameError)
        return _asked_again(mistake, kept=b64encode(content).decode() if keeps else "")


@blueprint.get("/<job_id>")
def show(job_id: str) -> str:
    job = _find(job_id)
    facts = submitting.report(runtime(), job)
    if job.result is None:
        return render_template("report/waiting.html", job=facts)
    report = shown(msgspec.json.decode(job.result), linked=True)
    view = asked if (asked := request.args.get("show", "")) in VIEWS else "selected"
    last = max(len(report.views[view]) - 1, 0) // PAGE_ROWS + 1
    page = min(max(request.args.get("page", 1, type=int), 1), last)
    rows = report.views[view][(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    paging = {"view": view, "page": page, "last": last, "rows": rows}
    given = msgspec.json.decode(job.params)
    return render_template("report/result.html", job=facts, report=report, given=given, **paging)


@blueprint.post("/<job_id>")
def change(job_id: str) -> ResponseReturnValue:
    """The new report replaces the old, so that one deletion leaves no copy of the list."""
    job = _find(job_id)
    before = msgspec.json.decode(job.params)
    try:
        response = _submitted({k: v for k, v in before.items() if k not in CHOICES})
    except _MISTAKES as mistake:
        return _asked_again(mistake, changing=True)
    _erase(job)
    return response


@blueprint.post("/<job_id>/delete")
def erase(job_id: str) -> ResponseReturnValue:
    _erase(_find(job_id))
    return redirect("/report?deleted", 303)


def _uploaded() -> bytes:
    if file := request.files.get("file"):
        if not (content := file.stream.read()):
            raise BadInputError("The file is empty.")
        return content
    try:
        return b64decode(request.form.get("kept", ""))
    except ValueError:
        raise BadInputError("The file did not arrive whole. Choose it again.") from None


def _table(content: bytes) -> str:
    pasted = request.form.get("names", "")
    if content and pasted.strip():
        raise BadInputError("There is both a file and pasted text. Give only one of them.")
    if not (content or pasted.strip()):
        raise BadInputError("Paste some miRNA names, or choose a file.")
    return table_text(content, request.form.get("sheet")) if content else pasted


def _submitted(source: dict[str, Any]) -> ResponseReturnValue:
    """What the user can mend is found now, while the form still holds the list."""
    chosen = {name: value for name in CHOICES if (value := request.form.get(name, "").strip())}
    params = catalog.find("report").parse(source | chosen)
    assert isinstance(params, Report)
    read_list(params, cache(context().vocabularies.mirnas.resolve))
    if params.disease:
        lookup.disease(context(), params.disease)
    return redirect(f"/report/{submitting.submit_query(runtime(), params).id}", 303)


def _asked_again(mistake: Exception, **state: object) -> ResponseReturnValue:
    question = mistake if isinstance(mistake, AmbiguousTableError) else None
    facts = {"given": request.form, "mistake": mistake, "question": question}
    return render_template("report/form.html", **facts, **state), 200 if question else 400


def _find(job_id: str) -> Job:
    try:
        if (job := submitting.find(runtime(), job_id)).query == "report":
            return job
    except NotFoundError:
        pass
    raise NotFoundError("There is no such report. It may have expired, or been changed or deleted.")


def _erase(job: Job) -> None:
    with runtime().db.write() as connection:
        jobs.erase(connection, job)
