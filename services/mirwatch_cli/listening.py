"""The web server's socket, opened before the server starts so that a taken port is told at once."""

import os
import socket

import click

from mirwatch.errors import UnavailableError
from mirwatch.settings import Settings


def listen(settings: Settings, port: int | None) -> socket.socket:
    host, port = settings.host, settings.port if port is None else port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise UnavailableError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port."
        ) from None


def announce(settings: Settings, listener: socket.socket) -> None:
    """A token that the operator set is theirs to keep, and is not printed."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    query = "" if settings.token else f"?token={settings.access_token()}"
    click.echo(f"mirwatch is at {address}\nSign in to import and to watch: {address}/signin{query}")
