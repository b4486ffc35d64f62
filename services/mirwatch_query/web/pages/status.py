"""The status page, with its imports."""

import msgspec
from flask import Blueprint, redirect, render_template
from werkzeug.wrappers import Response

from mirwatch.messages import ImportOrder
from mirwatch.store import jobs
from mirwatch_query import status, submitting
from mirwatch_query.web.access import is_signed_in
from mirwatch_query.web.plumbing import runtime
from mirwatch_query.web.routes.jobs import cancel_job, submit_import

IMPORTS_SHOWN = 10

blueprint = Blueprint("status", __name__)
blueprint.add_app_template_global(is_signed_in)


@blueprint.get("/status")
def show() -> str:
    imports = _imports() if is_signed_in() else []
    return render_template("status.html", status=status.status(runtime()), imports=imports)


def _imports() -> list[dict[str, object]]:
    with runtime().db.read() as connection:
        recent = jobs.recent(connection, "import", IMPORTS_SHOWN)
    return [
        {
            **submitting.report(runtime(), job),
            "name": msgspec.json.decode(job.params, type=ImportOrder).name,
            "result": job.result and msgspec.json.decode(job.result),
        }
        for job in recent
    ]


@blueprint.post("/imports")
def upload() -> Response:
    submit_import()
    return redirect("/status#imports", 303)


@blueprint.post("/imports/<job_id>/cancel")
def cancel(job_id: str) -> Response:
    cancel_job(job_id)
    return redirect("/status#imports", 303)
