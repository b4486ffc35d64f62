"""The routes of jobs and of imports, which are jobs too."""

from flask import Blueprint, Response, url_for
from pydantic import TypeAdapter

from mirwatch.api import catalog
from mirwatch.api.routes import JobReport, JobRequest
from mirwatch.messages import Task
from mirwatch.store import jobs
from mirwatch_query import submitting
from mirwatch_query.web.access import require_token
from mirwatch_query.web.openapi import UPLOAD, documented
from mirwatch_query.web.plumbing import json_body, json_response, runtime, uploaded_file

blueprint = Blueprint("jobs", __name__, url_prefix="/api/v1")

_job_request = TypeAdapter(JobRequest)


@blueprint.post("/jobs")
@documented(JobReport, body=JobRequest, status=202)
def submit_job() -> Response:
    """Run a query in the background."""
    order = catalog.validate(_job_request, json_body())
    params = catalog.find(order.query).parse(order.params)
    return _accepted(submitting.submit_query(runtime(), params))


@blueprint.post("/imports")
@documented(JobReport, body=UPLOAD, status=202, token=True)
def submit_import() -> Response:
    """Import a file of papers in the background."""
    require_token()
    name, stream = uploaded_file(runtime().settings.max_upload_bytes)
    return _accepted(submitting.submit_upload(runtime(), name, stream))


@blueprint.get("/jobs/<job_id>")
@documented(JobReport)
def get_job(job_id: str) -> Response:
    """Give a job's state and progress and, once it is done, its result."""
    return json_response(submitting.report(runtime(), submitting.find(runtime(), job_id)))


@blueprint.delete("/jobs/<job_id>")
@documented(JobReport)
def cancel_job(job_id: str) -> Response:
    """Cancel a job that has not ended. Cancelling an import needs the token."""
    job = submitting.find(runtime(), job_id)
    if job.queue == Task.IMPORT:
        require_token()
    with runtime().db.write() as connection:
        jobs.cancel(connection, job)
    return get_job(job_id)


def _accepted(job: jobs.Job) -> Response:
    response = json_response(submitting.report(runtime(), job), 202)
    response.headers["Location"] = url_for("jobs.get_job", job_id=job.id)
    return response
