"""Benchmarks of the sweep harness itself, against a loopback server whose fixed reply is never scored."""

import json
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as parquet

from ..datasets.pairs import load_pairs
from ..sweeps.plan import Cell, Plan
from ..sweeps.run import run_sweep
from .base import Figures, Inputs, empty_home, peak_gb, timed
from .retrieval import PAPER_SIZE

_CALLS = 3  # for each pair of `baseline`


def harness(inputs: Inputs) -> Figures:
    """The cost of a call when the server answers at once, at 1,000 and at 10,000 pairs."""
    figures = {}
    _sweep(inputs, 8, 0.0, 8)  # imports
    for count in (1000, 10_000):
        calling, whole = _sweep(inputs, count, 0.0, 8)
        figures[f"{count:,} pairs, ms a call"] = round(1000 * calling / count / _CALLS, 1)
        figures[f"{count:,} pairs, with the cosine judge and results.csv"] = round(1000 * whole / count / _CALLS, 1)
        figures[f"{count:,} pairs, peak GB"] = peak_gb()
    return figures


def concurrency(inputs: Inputs) -> Figures:
    """32 requests at a time against one at a time, when each reply takes a second."""
    _sweep(inputs, 2, 0.0, 8)
    serial, many = (count * _CALLS / _sweep(inputs, count, 1.0, limit)[0] for count, limit in ((3, 1), (320, 32)))
    return {
        "calls a second, serial": round(serial, 2),
        "32 at a time": round(many, 1),
        "times the serial rate": round(many / serial, 1),
    }


def sampling(inputs: Inputs) -> Figures:
    """Sampling 1,000 pairs from a Parquet file of the paper's size."""
    with empty_home(inputs.settings) as (settings, _):
        _write_pairs(inputs, PAPER_SIZE, path := settings.home / "pairs.parquet")
        seconds, _ = timed(lambda: load_pairs(path, 1000))
    return {"pairs": PAPER_SIZE, "seconds": round(seconds, 1), "peak GB": peak_gb()}


def _sweep(inputs: Inputs, count: int, delay: float, limit: int) -> tuple[float, float]:
    """The seconds from the first task to the last, and for the whole sweep."""
    moments: list[float] = []
    with (
        _server(delay) as url,
        empty_home(inputs.settings, model=f"openai:x@{url}", strategy="baseline", concurrency=limit) as (settings, _),
    ):
        _write_pairs(inputs, count, path := settings.home / "pairs.parquet")
        plan = Plan(path, [Cell(settings, "ab")])
        whole, _ = timed(
            lambda: run_sweep(plan, settings.home / "out", progress=lambda *_: moments.append(time.perf_counter()))
        )
    return moments[-1] - moments[0], whole


def _write_pairs(inputs: Inputs, count: int, path: Path) -> None:
    """Every text is made unique, so that no cache helps."""
    rows = (
        {"a": f"{p.a} ({i})", "b": f"{p.b} ({i})", "label": p.label} for i, p in zip(range(count), cycle(inputs.pairs))
    )
    with parquet.ParquetWriter(
        path, pa.schema(dict.fromkeys(("a", "b", "label"), pa.string())), compression="zstd"
    ) as writer:
        while batch := list(islice(rows, 5000)):
            writer.write_table(pa.Table.from_pylist(batch))


@contextmanager
def _server(delay: float) -> Iterator[str]:
    context: Any = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(delay, theirs), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{ours.recv()}"
    finally:
        process.terminate()


def _serve(delay: float, pipe: Any) -> None:
    message = {"role": "assistant", "content": '{"label": 0, "confidence": 5}'}
    body = json.dumps({"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}).encode()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            time.sleep(delay)
            self.wfile.write(
                b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
            )

    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    pipe.send(server.server_port)
    server.serve_forever()
