"""`mirwatch vocab` on a test's own library, and a loopback server in place of the makers'."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import patch

from click.testing import CliRunner

from mirwatch_cli.main import cli

PAGE = b"<!DOCTYPE html><html><body>No such file.</body></html>"


def vocab(library, *arguments):
    with patch("mirwatch_cli.target.local", return_value=library.runtime):
        return CliRunner().invoke(cli, ["vocab", *map(str, arguments)], catch_exceptions=False)


def rows(library, subcommand):
    return json.loads(vocab(library, subcommand, "--format", "json").stdout)


@contextmanager
def makers(files):
    """Serves bytes, or a status, by path. Any other path gets a web page with status 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files.get(self.path, PAGE)
            self.send_response(content if isinstance(content, int) else 200)
            self.end_headers()
            self.wfile.write(b"" if isinstance(content, int) else content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
