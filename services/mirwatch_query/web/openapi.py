"""The OpenAPI description, derived from the queries' definitions and the documented routes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, TypeVar

from flask import Blueprint, Flask, Response, current_app
from pydantic import TypeAdapter

from mirwatch.api import catalog
from mirwatch.api.base import Answer
from mirwatch.api.routes import Failure
from mirwatch_query.web.plumbing import json_response

View = TypeVar("View", bound=Callable[..., Any])
Json = dict[str, Any]

UPLOAD = object()  # as a body: a file in multipart form data
_UPLOAD_SCHEMA = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}
_PLACEHOLDER = re.compile(r"<(?:\w+:)?(\w+)>")

blueprint = Blueprint("openapi", __name__, url_prefix="/api/v1")


@dataclass(frozen=True)
class Operation:
    returns: Any
    body: Any = None
    query: Any = None  # a dataclass of the parameters in the address
    status: int = 200
    token: bool = False


_operations: dict[object, Operation] = {}


def documented(returns: Any, **details: Any) -> Callable[[View], View]:
    """Put a route into the description, with its docstring as the summary. See `Operation`."""

    def register(view: View) -> View:
        _operations[view] = Operation(returns, **details)
        return view

    return register


@blueprint.get("/openapi.json")
def get_description() -> Response:
    return json_response(describe(current_app._get_current_object()))  # type: ignore[attr-defined]


@cache
def describe(app: Flask) -> Json:
    schemas: Json = {}
    paths: dict[str, Json] = {}
    for path, method, name, summary, operation in _routes(app):
        described = _describe(operation, path, schemas) | {"operationId": name, "summary": summary}
        paths.setdefault(_PLACEHOLDER.sub(r"{\1}", path), {})[method] = described
    return {
        "openapi": "3.1.0",
        "info": {"title": "mirwatch", "version": version("mirwatch")},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _routes(app: Flask) -> Iterator[tuple[str, str, str, str, Operation]]:
    for query in map(catalog.find, catalog.NAMES):
        path, answer = f"/api/v1/{query.name}", Answer[query.row]  # type: ignore[name-defined]
        yield path, "get", query.name, query.summary, Operation(answer, query=query.params)
        yield path, "post", f"post_{query.name}", query.summary, Operation(answer, query.params)
    for rule in app.url_map.iter_rules():
        view = app.view_functions[rule.endpoint]
        for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
            if view in _operations:
                summary = " ".join((view.__doc__ or "").split())
                yield rule.rule, method.lower(), view.__name__, summary, _operations[view]


def _describe(operation: Operation, path: str, schemas: Json) -> Json:
    def schema_of(kind: Any) -> Json:
        schema = TypeAdapter(kind).json_schema(ref_template="#/components/schemas/{model}")
        schemas.update(schema.pop("$defs", {}))
        return schema

    def content(kind: Any) -> Json:
        if kind is UPLOAD:
            return {"content": {"multipart/form-data": {"schema": _UPLOAD_SCHEMA}}}
        return {"content": {"application/json": {"schema": schema_of(kind)}}} if kind else {}

    described: Json = {
        "parameters": [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in _PLACEHOLDER.findall(path)
        ],
        "responses": {
            str(operation.status): {"description": "Success.", **content(operation.returns)},
            "default": {"description": "An error.", **content(Failure)},
        },
    }
    if operation.query:
        described["parameters"] += _in_address(schema_of(operation.query))
    if operation.body:
        described["requestBody"] = {"required": True, **content(operation.body)}
    if operation.token:
        described["security"] = [{"token": []}]
    return described


def _in_address(schema: Json) -> Iterator[Json]:
    """An address cannot say null: such a parameter is left out instead."""
    for name, each in schema["properties"].items():
        yield {
            "name": name,
            "in": "query",
            "required": name in schema.get("required", ()),
            "description": each.get("description", ""),
            "schema": each.get("anyOf", [each])[0],
        }
