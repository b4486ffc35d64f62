"""Putting the Flask application together."""

import pkgutil
import time
from importlib import import_module

import structlog
from flask import Blueprint, Flask, Response, g, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from mirwatch import metrics
from mirwatch.errors import MirwatchError, UnavailableError
from mirwatch.runtime import Runtime
from mirwatch.store import outages
from mirwatch_query.web import access, openapi, pages, routes, templating, views
from mirwatch_query.web.plumbing import json_response

MAX_BODY_BYTES = 16 << 20

log = structlog.get_logger()


def create_app(runtime: Runtime) -> Flask:
    app = bare_app(runtime)
    templating.equip(app.jinja_env, demo=runtime.settings.demo)
    app.add_template_global(views.here)
    for blueprint in blueprints():
        app.register_blueprint(blueprint)
    return app


def blueprints() -> list[Blueprint]:
    modules = (
        import_module(module.name)
        for package in (routes, pages)
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    )
    return [module.blueprint for module in (openapi, *modules)]


def bare_app(runtime: Runtime) -> Flask:
    """The guard and the errors, for whichever routes of the API are then added."""
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES)
    app.extensions["mirwatch"] = runtime
    app.before_request(_start_clock)
    app.after_request(_stop_clock)
    access.guard(app, runtime.settings)
    app.register_error_handler(Exception, _explain)
    return app


def warm_pages(app: Flask) -> None:
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    openapi.describe(app)


def _start_clock() -> None:
    g.started = time.perf_counter()


def _stop_clock(response: Response) -> Response:
    """Labelled by route, never by address: an address can hold a secret or a user's list."""
    rule = request.url_rule
    labels = (rule.rule, request.method) if rule else ("unmatched", "")
    seconds = time.perf_counter() - g.started
    metrics.HTTP_SECONDS.labels(*labels, response.status_code).observe(seconds)
    return response


def _explain(error: Exception) -> Response:
    """Every error has one shape in the API, and one page elsewhere."""
    status, code, message = _describe(error)
    if request.path.startswith("/api/") or not request.accept_mimetypes.accept_html:
        response = json_response({"error": {"code": code, "message": message}}, status)
    else:
        page = "signin.html" if status == 401 else "error.html"
        response = Response(
            render_template(page, status=status, code=code, message=message), status
        )
    if isinstance(error, HTTPException):
        response.headers.extend(h for h in error.get_headers() if h[0] != "Content-Type")
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _describe(error: Exception) -> tuple[int, str, str]:
    match error:
        case MirwatchError():
            return error.status, error.code, str(error)
        case RequestEntityTooLarge():
            limit = request.max_content_length
            return 413, "too_large", f"The request is larger than the limit of {limit:,} bytes."
        case HTTPException():
            return error.code or 500, error.name.lower().replace(" ", "_"), str(error.description)
        case _ if outages.is_outage(error):
            outages.report(error)
            return _describe(UnavailableError("The database is not answering. Try again shortly."))
    log.error("request failed", route=request.endpoint, exc_info=error)
    return 500, "error", "The request failed. The server's log has the cause."
