"""Benchmarks of sweeps and reports themselves. The model is a loopback server that always gives the same reply."""

import json
import multiprocessing
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle, islice
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from random import Random

import pyarrow as pa
from pyarrow import parquet

from ...graphs.schema.events import Event, Finished, Started, load_events
from ...tools.formats.tables import batches
from ..datasets.pairs import BUNDLED, Pair, load_pairs
from ..sweeps.plan import Cell, Plan
from ..sweeps.run import run_sweep
from ..sweeps.store import SweepStore
from .base import PAPER_SIZE, TELLAPART, Figures, Inputs, empty_home, peak_gb, run_command, timing

SIZES = (1000, 10_000)  # pairs
REPORT_ROWS = (2000, 20_000)
REPLY_SECONDS = 1.0
MANY = 32
_CALLS = 3  # for each pair of `baseline`
_VOTE = {"role": "assistant", "content": '{"label": 0, "confidence": 5}'}
_BODY = json.dumps({"choices": [{"index": 0, "finish_reason": "stop", "message": _VOTE}]}).encode()
_REPLY = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(_BODY), _BODY)


def harness(inputs: Inputs) -> Figures:
    """The cost of a call when the server answers at once, at 1,000 and at 10,000 pairs."""
    figures: Figures = {}
    for pairs in SIZES:
        figures[f"{pairs:,} pairs, ms a call"] = round(1000 / _calls_a_second(inputs, pairs, delay=0, at_once=8), 1)
        figures[f"{pairs:,} pairs, peak GB"] = peak_gb()
    return figures


def concurrency(inputs: Inputs) -> Figures:
    """32 requests at a time against one at a time, when each reply takes a second."""
    serial = _calls_a_second(inputs, 3, REPLY_SECONDS, at_once=1)
    parallel = _calls_a_second(inputs, 10 * MANY, REPLY_SECONDS, at_once=MANY)
    return {
        "times the serial rate": round(parallel / serial, 1),
        "calls a second, serial": round(serial, 2),
        f"{MANY} at a time": round(parallel, 1),
    }


def sampling(inputs: Inputs) -> Figures:
    """Sampling 1,000 pairs from a Parquet file of the paper's size."""
    with empty_home(inputs.settings) as resources:
        path = _write_pairs(inputs, PAPER_SIZE, resources.settings.home)
        with timing() as watch:
            sample = load_pairs(path, 1000)
    return {"pairs": PAPER_SIZE, "sampled": len(sample), "seconds": round(watch.seconds, 1), "peak GB": peak_gb()}


def report(inputs: Inputs) -> Figures:
    """The CPU time of `report --html`, less its start-up, and the size of its page, at 20,000 rows over 2,000."""
    seconds = {}
    megabytes = {}
    with _server(delay=0) as url, empty_home(inputs.settings, model=f"openai:x@{url}") as resources:
        home = resources.settings.home
        cells = [Cell(resources.settings.replace(strategy=name), "ab") for name in ("baseline", "checker")]
        run_sweep(Plan(BUNDLED["examples"], cells, sample=1), home / "one-pair")
        start_up = _cpu_seconds("report", "--help")
        for rows in REPORT_ROWS:
            folder = _multiply_sweep(home / "one-pair", home / f"{rows}-rows", pairs=rows // len(cells))
            page = folder / "report.html"
            seconds[rows] = _cpu_seconds("report", folder, "--html", page) - start_up
            megabytes[rows] = page.stat().st_size / 1e6
    few, many = REPORT_ROWS
    return {
        "times the CPU time": round(seconds[many] / seconds[few], 1),
        "times the page's size": round(megabytes[many] / megabytes[few], 1),
        "seconds, start-up": round(start_up, 1),
        **{f"seconds, {rows:,} rows": round(seconds[rows], 1) for rows in REPORT_ROWS},
        **{f"MB, {rows:,} rows": round(megabytes[rows], 2) for rows in REPORT_ROWS},
    }


def _multiply_sweep(original: Path, folder: Path, pairs: int) -> Path:
    """A sweep of made-up pairs, each with a copy of the original's runs and a random outcome."""
    source = SweepStore(original)
    runs = {cell: load_events(source.runs, run) for (_, cell), run in source.run_ids().items()}
    store = SweepStore(folder)
    shutil.copy(original / "manifest.json", folder)
    random = Random(0)
    made_up = [_made_up_pair(number, random) for number in range(pairs)]
    store.add_pairs(made_up)
    store.put_cosines({pair.id: round(random.random(), 3) for pair in made_up})
    for pair in made_up:
        for cell, events in runs.items():
            p_same = random.triangular(0, 1, mode=1 if pair.label == "same" else 0)
            store.put(pair.id, cell, _copy_run(events, f"{pair.id}-{cell}", round(p_same, 4)))
    return folder


def _made_up_pair(number: int, random: Random) -> Pair:
    return Pair(
        id=str(number),
        a="a",
        b="b",
        label=random.choice(["same", "different"]),
        group=str(number // 2),
        kind=f"kind {random.randrange(4)}",
        cpc=f"G{random.randrange(40):02}F",
        year=str(random.randrange(2015, 2025)),
    )


def _copy_run(events: Sequence[Event], run: str, p_same: float) -> list[Event]:
    started, *middle, finished = events
    assert isinstance(started, Started)
    assert isinstance(finished, Finished)
    verdict = "same" if p_same > 0.5 else "different"
    result = finished.result.model_copy(update={"run": run, "p_same": p_same, "verdict": verdict})
    return [started.model_copy(update={"run": run}), *middle, finished.model_copy(update={"result": result})]


def _cpu_seconds(*arguments: str | Path) -> float:
    """For one tellapart command, in a process of its own."""
    before = os.times()
    run_command([*TELLAPART, *arguments])
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _calls_a_second(inputs: Inputs, pairs: int, delay: float, at_once: int) -> float:
    """From the first task to the last, after a sweep of one pair that pays for the imports."""
    moments: list[float] = []
    with (
        _server(delay) as url,
        empty_home(inputs.settings, model=f"openai:x@{url}", strategy="baseline", concurrency=at_once) as resources,
    ):
        home = resources.settings.home
        cells = [Cell(resources.settings, "ab")]
        run_sweep(Plan(BUNDLED["examples"], cells, sample=1), home / "first")
        plan = Plan(_write_pairs(inputs, pairs, home), cells)
        run_sweep(plan, home / "out", progress=lambda *_: moments.append(time.perf_counter()))
    return pairs * _CALLS / (moments[-1] - moments[0])


def _write_pairs(inputs: Inputs, count: int, folder: Path) -> Path:
    """Every text is made unique, so that no cache helps."""
    path = folder / "pairs.parquet"
    numbered = enumerate(islice(cycle(inputs.pairs), count))
    rows = ({"a": f"{pair.a} ({i})", "b": f"{pair.b} ({i})", "label": pair.label} for i, pair in numbered)
    schema = pa.schema(dict.fromkeys(("a", "b", "label"), pa.string()))
    with parquet.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in batches(rows, 5000):
            writer.write_table(pa.Table.from_pylist(batch))
    return path


@contextmanager
def _server(delay: float) -> Iterator[str]:
    """In a process of its own, so that it takes no time from the sweep's threads."""
    context = multiprocessing.get_context("spawn")
    port = context.SimpleQueue()
    process = context.Process(target=_serve, args=(delay, port), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{port.get()}"
    finally:
        process.terminate()


def _serve(delay: float, port: SimpleQueue) -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            time.sleep(delay)
            self.wfile.write(_REPLY)

        def log_message(self, format: str, *args: object) -> None:
            pass

    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    port.put(server.server_port)
    server.serve_forever()
