"""An HTTP server on 127.0.0.1 that answers as a test tells it to."""

import contextlib
import json
import threading
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    method: str
    path: str
    headers: Message
    body: object


class Response(NamedTuple):
    # 0 drops the connection.
    status: int
    # Text and bytes go as they are, anything else as JSON.
    body: object = ""
    headers: tuple | dict = ()


class LocalServer:
    """A context manager. Subclasses define `respond(received) -> Response`."""

    def __init__(self):
        self.received = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure):
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        is_json = self.headers.get_content_type() == "application/json"
        received = Received(self.command, self.path, self.headers, json.loads(sent) if is_json else sent)
        self.server.owner.received.append(received)
        response = self.server.owner.respond(received)
        if response.status:
            # A client that has timed out is no longer listening.
            with contextlib.suppress(ConnectionError):
                self._send(response)

    do_GET = do_POST = do_PATCH = answer

    def _send(self, response):
        is_text = isinstance(response.body, str | bytes)
        data = response.body if is_text else json.dumps(response.body)
        data = data.encode() if isinstance(data, str) else data
        self.send_response(response.status)
        kind = "text/html" if is_text else "application/json"
        for name, value in {
            "content-type": kind,
            "content-length": len(data),
            **dict(response.headers),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *message):
        pass
