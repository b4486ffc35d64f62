"""What routes share: the runtime, and reading and writing JSON."""

from typing import IO, Any

import msgspec
from flask import Response, current_app, g, request
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge

from mirwatch.api.base import Params
from mirwatch.api.catalog import Query
from mirwatch.errors import BadInputError
from mirwatch.runtime import Runtime
from mirwatch_query.context import Context


def runtime() -> Runtime:
    wired: Runtime = current_app.extensions["mirwatch"]
    return wired


def context() -> Context:
    """The request's one model, so that all the numbers on a page agree."""
    if "context" not in g:
        g.context = Context(runtime(), runtime().archive.current())
    shared: Context = g.context
    return shared


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, content_type="application/json")


def json_body() -> dict[str, Any]:
    if len(request.get_data()) == request.max_content_length != request.content_length:
        raise RequestEntityTooLarge  # a chunked body is cut off at the limit without a word
    try:
        return msgspec.json.decode(request.get_data() or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadInputError(f"The body is not a JSON object: {error}") from None


def params_of(query: Query, arguments: MultiDict[str, str]) -> Params[Any]:
    """A query's parameters from an address or a form, where a list is a repeated parameter."""
    values: dict[str, Any] = {}
    for name, given in arguments.lists():
        if len(given) > 1 and name not in query.lists:
            raise BadInputError(f"`{name[:100]}` takes one value, not {len(given)}.")
        values[name] = given if name in query.lists else given[0]
    return query.parse(values)


def uploaded_file(max_bytes: int) -> tuple[str, IO[bytes]]:
    """The name and content of the multipart field `file`."""
    request.max_content_length = max_bytes
    file = request.files.get("file")
    if file is None:
        raise BadInputError("Send the file as multipart form data, in a field called `file`.")
    name = "".join(filter(str.isprintable, file.filename or ""))[-200:] or "The upload"
    if not file.stream.read(1):
        raise BadInputError(f"{name} is empty.")
    file.stream.seek(0)
    return name, file.stream
