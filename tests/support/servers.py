"""Loopback stand-ins for arXiv, Google Scholar and a model server."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

from .script import Script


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


class Server:
    """`fault`, when set, is asked first; it returns an Answer, or None to let the request through."""

    def __init__(self):
        self.seen, self.fault, outer = [], None, self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url, raw = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
                query = {name: values[0] for name, values in parse_qs(url.query).items()}
                outer.seen.append(
                    seen := Seen(
                        url.path, query, self.headers, json.loads(raw) if "chat" in url.path else {}, self.command
                    )
                )
                answer = (outer.fault and outer.fault(seen)) or outer.respond(seen)
                body = answer.body.encode() if isinstance(answer.body, str) else answer.body
                with suppress(OSError):
                    self.send_response(answer.status)
                    length = answer.length or (len(body) if isinstance(body, bytes) else None)
                    for name, value in (answer.headers | ({"Content-Length": length} if length else {})).items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    for block in [body] if isinstance(body, bytes) else body:
                        self.wfile.write(block)

            do_POST = do_HEAD = do_GET

            def log_message(self, *_):
                pass

        ThreadingHTTPServer.request_queue_size = 128
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()

    def respond(self, seen):
        return Answer(status=404)

    def stop(self):
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


FILLER = "The rig was run for many hours and its readings were written down. " * 12


def paper(number, title, abstract, body="", published="2020-03-01", updated=None, category="cs.RO", form="html"):
    return {"id": f"2003.{number:05d}", "title": title, "abstract": abstract, "body": body, "form": form} | {
        "published": published,
        "updated": updated or published,
        "category": category,
    }


PAPERS = [
    paper(1, "Florbic gates in irrigation", "We study the florbic gate.", "A florbic gate is a one-way check valve."),
    paper(2, "Wear of florbic gate seals", "Seals of a florbic gate wear out.", "Seals last a year.", "2023-05-01"),
    paper(3, "Moisture sensing", "Soil moisture is sensed by capacitance.", category="physics.geo-ph"),
]


def feed(papers, total=None, start=0):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/{p['id']}v2</id><title>{escape(p['title'])}</title>"
        f"<updated>{p['updated']}T00:00:00Z</updated><published>{p['published']}T00:00:00Z</published>"
        f"<summary>{escape(p['abstract'])}</summary><author><name>A. Author</name></author>"
        f'<link href="http://127.0.0.1:9/pdf/{p["id"]}" title="pdf" rel="related"/>'
        f'<arxiv:primary_category term="{p["category"]}"/><category term="{p["category"]}"/></entry>'
        for p in papers
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">'
        f"<opensearch:totalResults>{len(papers) if total is None else total}</opensearch:totalResults>"
        f"<opensearch:startIndex>{start}</opensearch:startIndex>{entries}</feed>"
    )


class ArxivServer(Server):
    """It parses queries as arXiv does: fields, phrases, AND, OR, brackets and date ranges.

    Anything else is an error.
    """

    _TOKEN = re.compile(
        r'\s*(?:(AND|OR|\(|\))|(all|ti|abs|cat):("[^"]+"|[\w.*-]+)|submittedDate:\[(\d{12}) TO (\d{12})\])'
    )

    def __init__(self, papers=PAPERS):
        super().__init__()
        self.papers, self.pdf = list(papers), None

    @property
    def queries(self):
        return [seen.query["search_query"] for seen in self.seen if "search_query" in seen.query]

    def respond(self, seen):
        if seen.path == "/api/query":
            try:
                ids = seen.query.get("id_list", "").split(",")
                found = [p for p in self.papers if p["id"] in ids or self._matches(seen.query.get("search_query"), p)]
            except SyntaxError:
                return Answer("malformed query", 400)
            start, size = int(seen.query["start"]), int(seen.query["max_results"])
            return Answer(feed(found[start : start + size], len(found), start))
        form, _, name = seen.path.strip("/").partition("/")
        for p in (p for p in self.papers if name.startswith(p["id"]) and p["form"] == form):
            page = (
                f'<html><article class="ltx_document"><h1>{p["title"]}</h1><p>{FILLER}</p><p>{p["body"]}</p>'
                f"</article></html>"
            )
            return Answer(page if form == "html" else self.pdf)
        return Answer(status=404)

    def _matches(self, query, p):
        expression, at = [], 0
        while at < len(query or ""):
            if not (token := self._TOKEN.match(query, at)):
                raise SyntaxError(query)
            operator, name, value, low, high = token.groups()
            text = " ".join(
                re.findall(r"\w+", (p["title"] if name == "ti" else f"{p['title']} {p['abstract']}").lower())
            )
            if operator:
                expression.append(operator.lower())
            elif low:
                expression.append(str(low <= p["published"].replace("-", "") + "0000" <= high))
            else:
                expression.append(
                    str(p["category"].startswith(value.rstrip("*")) if name == "cat" else value.strip('"') in text)
                )
            at = token.end()
        return bool(expression) and eval(" ".join(expression))  # only True, False, and, or and brackets


def scholar_page(*rows):
    """Rows are (title, link, snippet)."""
    blocks = "".join(
        f'<div class="gs_r gs_or gs_scl" data-cid="c{i}" data-rp="{i}"><div class="gs_ri">'
        f'<h3 class="gs_rt"><a href="{link}">{title}</a></h3><div class="gs_a">A Author - Venue, '
        f"2020 - example.org</div>"
        f'<div class="gs_rs">{snippet}</div><div class="gs_fl"></div></div></div>'
        for i, (title, link, snippet) in enumerate(rows)
    )
    return f'<html><body><div id="gs_res_glb" data-sva="/citations?x={{id}}"></div>{blocks}</body></html>'


class ScholarServer(Server):
    page = "<html><body>Your search did not match any articles.</body></html>"

    def respond(self, seen):
        return Answer(self.page)


def completion(content, **extra):
    usage, message = extra.pop("usage", None), {"role": "assistant", "content": content, **extra}
    body = {
        "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
        **({"usage": usage} if usage else {}),
    }
    return Answer(json.dumps(body), headers={"Content-Type": "application/json"})


class ModelServer(Server, Script):
    """The scripted model, behind the OpenAI protocol."""

    def __init__(self):
        Server.__init__(self)
        Script.__init__(self)
        self.name = f"openai:scripted@{self.url}"

    def respond(self, seen):
        messages = [(message["role"], message["content"]) for message in seen.body["messages"]]
        return completion(self.reply(messages, seen.body["seed"]))
