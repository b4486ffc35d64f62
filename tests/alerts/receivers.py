"""A mail server and a webhook receiver, on loopback."""

import email
import email.policy
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.support.processes import free_port


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        message.recipients = envelope.rcpt_tos
        self.append(message)
        return "250 OK"


@contextmanager
def mail_server(**options):
    mailbox, port = Mailbox(), free_port()
    mailbox.settings = {"smtp_host": "127.0.0.1", "smtp_port": port, "smtp_security": "none"}
    controller = Controller(
        mailbox, hostname="127.0.0.1", port=port, server_hostname="localhost", **options
    )
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


def part(message, subtype):
    return message.get_body((subtype,)).get_content()


class Receiver(ThreadingHTTPServer):
    """Answers with `status`. While `answering` is clear it drips a header that never ends."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}/hook?key=s3cret"
        self.status, self.requests, self.accepted = 200, [], []
        self.answering = threading.Event()
        self.answering.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, size = self.server, int(self.headers["Content-Length"])
        if len(body := self.rfile.read(size)) < size:
            return  # the sender was killed
        server.requests.append((self.path, self.headers, body))
        if server.status == 200:
            server.accepted.append(json.loads(body))
        with suppress(OSError):
            self.wfile.write(b"HTTP/1.0 %d Said\r\nLocation: /moved\r\nDrip: " % server.status)
            while not server.answering.wait(0.02):
                self.wfile.write(b".")
            self.wfile.write(b"\r\n\r\n")
