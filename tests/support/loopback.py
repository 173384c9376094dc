"""A loopback HTTP server that records what it is asked: the base of every stand-in."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tellapart.tools.literature.rate_limit import RateLimiter


@dataclass
class Seen:
    path: str
    query: dict
    headers: dict
    body: dict
    method: str
    at: float = field(default_factory=time.monotonic)


@dataclass
class Answer:
    """`body` is bytes, text, or an iterable of blocks. `length` may promise more than is sent."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    length: int | None = None


def json_answer(body, status=200):
    return Answer(json.dumps(body), status, {"Content-Type": "application/json"})


def event_stream(events, *, named=False):
    """Server-sent events. If `named`, each is named after its type."""
    blocks = []
    for event in events:
        name = f"event: {event['type']}\n" if named else ""
        blocks.append(f"{name}data: {json.dumps(event)}\n\n".encode())
    return Answer(blocks, headers={"Content-Type": "text/event-stream"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.stand_in.answer(self._read())
        with suppress(OSError):
            self._write(answer)

    do_POST = do_HEAD = do_GET

    def _read(self):
        url = urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        is_json = "json" in self.headers.get("content-type", "") and raw.startswith(b"{")
        return Seen(
            url.path, dict(parse_qsl(url.query)), self.headers, json.loads(raw) if is_json else {}, self.command
        )

    def _write(self, answer):
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        length = answer.length or (len(body) if isinstance(body, bytes) else None)
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, str(value))
        if length:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.writelines([body] if isinstance(body, bytes) else body)

    def log_message(self, *_):
        pass


class _HTTPServer(ThreadingHTTPServer):
    request_queue_size = 128


class Server:
    """`fault`, when set, is asked first; it returns an Answer, or None to let the request through."""

    def __init__(self, port=0):
        self.seen = []
        self.fault = None
        self._http = _HTTPServer(("127.0.0.1", port), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        RateLimiter(self.url).stamp.unlink(missing_ok=True)  # an earlier server on this port may have banned us
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()

    def answer(self, seen):
        self.seen.append(seen)
        return (self.fault and self.fault(seen)) or self.respond(seen)

    def respond(self, seen):
        return Answer(status=404)

    def stop(self):
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
