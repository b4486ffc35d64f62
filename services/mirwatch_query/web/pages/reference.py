"""The API's reference, rendered from its OpenAPI description."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from flask import Blueprint, current_app, render_template

from mirwatch.api import catalog
from mirwatch_query.web.openapi import Json, describe

blueprint = Blueprint("reference", __name__)


@blueprint.get("/reference")
def reference() -> str:
    description = describe(current_app._get_current_object())  # type: ignore[attr-defined]
    groups = defaultdict(list)
    for operation in _operations(description):
        name = operation["path"].removeprefix("/api/v1/")
        group = "queries" if name in catalog.NAMES else "files" if "export/" in name else "routes"
        if group == "routes" or operation["method"] == "GET":  # a POST takes the same parameters
            groups[group].append(operation)
    return render_template("reference.html", **groups, kind=_kind)


def _operations(description: Json) -> Iterator[Json]:
    schemas = description["components"]["schemas"]
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            success = next(iter(operation["responses"].values()))
            answer = _fields(success, schemas)
            row = answer.get("rows", {}).get("items")
            yield operation | {
                "path": path,
                "method": method.upper(),
                "body": _fields(operation.get("requestBody", {}), schemas),
                "answer": _properties(row, schemas) if row else answer,
            }


def _fields(message: Json, schemas: Json) -> Json:
    media: Json = next(iter(message.get("content", {}).values()), {})
    return _properties(media.get("schema", {}), schemas)


def _properties(schema: Json, schemas: Json) -> Json:
    whole = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    properties: Json = whole.get("properties", {})
    return properties


def _kind(schema: Any) -> str:
    """A schema's type in a few words."""
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    return str(schema.get("type", "object"))
