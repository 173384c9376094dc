"""Local papers, the index and retrieval."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import NOTES, answers, free_port, make_pdf, shared, spawn, wait_for
from support.servers import FILLER
from tellapart.graphs.context.resources import Resources
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.formats.documents import read_document
from tellapart.tools.literature.base import Query
from tellapart.tools.retrieval.chroma import CHUNK, OVERLAP, chunks
from tellapart.tools.retrieval.hybrid import by_cosine, hybrid

FACT = "A zentrode is a porous carbon electrode used in supercapacitors."


@pytest.fixture
def folder(tmp_path):
    (root := tmp_path / "papers").mkdir()
    (root / "a.pdf").write_bytes(make_pdf(["Turbines spin in the wind."]))
    (root / "b.html").write_text(
        "<title>Café</title><script>var hidden</script><p>Pumps <b>mo</b>ve water.</p><p>Next</p>", "cp1252"
    )
    (root / "c.md").write_text("# Gears\n\nGears mesh.", "utf-16")
    (root / "d.jsonl").write_text('{"id": 7, "title": "Cams", "text": "Cams lift valves.", "year": 2001}\nnot json\n')
    (root / "e.pdf").write_bytes(b"%PDF-1.4 damaged")
    return root


def test_every_kind_of_document_is_searched_and_a_bad_one_costs_only_itself(cli, folder):
    for word, name in {"turbines": "a.pdf", "pumps": "b.html", "gears": "c.md", "cams": "7"}.items():
        found = cli("search", word, "--corpus", folder, "--offline", "--json").json
        assert [paper["id"] for paper in found["papers"]] == [name]
    assert len(found["warnings"]) == 2
    assert read_document(folder / "b.html").text == "Café\n\nPumps move water.\n\nNext"


def test_before_keeps_only_what_is_certainly_earlier(cli, folder):
    def search(day):
        return cli("search", "cams gears", "--corpus", folder, "--offline", "--before", day, "--json").json

    assert [paper["id"] for paper in search("2002")["papers"]] == ["7"]
    assert search("2001-06-01")["papers"] == []
    assert any("3 undated" in warning for warning in search("2002")["warnings"])


def test_chunks_have_the_papers_size_and_overlap():
    pieces = chunks(text := "".join(map(str, range(3000))))
    assert {len(piece) for piece in pieces[:-1]} == {CHUNK} == {2500}
    assert pieces[0] + "".join(piece[OVERLAP:] for piece in pieces[1:]) == text


def test_the_tail_of_a_chunk_is_found_and_the_agent_gets_only_its_sentences(home):
    settings, resources = Settings.load(), Resources(home)
    texts = [FILLER * 5, (FILLER * 3)[:2380] + ". " + FACT, "Batteries store energy. " * 30]
    question = "What is a zentrode made of, in a supercapacitor electrode?"
    index = resources.index(settings)
    tail, without = (index.nearest(question, [text])[0, 0] for text in (texts[1], texts[1].replace(FACT, "")))
    assert tail > without + 0.05
    assert len(by_cosine(index, question, texts)) == 3
    best = hybrid(index, resources.reranker(settings), question, texts)[0]
    assert (best.paper, best.text) == (1, FACT)
    assert {hit.paper for hit in by_cosine(index, question, texts[2:])} == {0}


def test_a_patent_finds_its_own_paper(home):
    corpus = Resources(home).corpus(Settings.load(), shared("science/papers.jsonl"))
    pairs = [json.loads(line) for line in shared("science/patent_paper_pairs.jsonl").read_text().split("\n")[:12]]
    assert sum(corpus.search(Query(pair["patent_abstract"]))[0].id == pair["paper_id"] for pair in pairs) >= 10


def test_a_second_process_on_one_home_finds_what_it_indexed(cli):
    command = ("--corpus", NOTES, "--offline", "--passages", "--json")
    assert "porous" in cli("search", "zentrode", *command).json["passages"][0]["text"]
    other = spawn("search", "palixer", *command)
    assert "deletes" in json.loads(other.communicate()[0])["passages"][0]["text"]
    assert "infrared" in cli("search", "tarnwick", *command).json["passages"][0]["text"]


def test_a_chroma_server_holds_the_index(cli, tmp_path, home):
    import chromadb

    port, chroma = free_port(), Path(sys.executable).with_name("chroma")
    command = ("search", "zentrode", "--corpus", NOTES, "--source", "none", "--passages", "--json")
    options = ["--path", tmp_path / "served", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([chroma, "run", *options], stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: answers(f"http://127.0.0.1:{port}/api/v2/heartbeat"))
            assert "porous" in cli(*command, "--chroma-url", f"http://127.0.0.1:{port}").json["passages"][0]["text"]
            assert [collection.count() for collection in chromadb.HttpClient("127.0.0.1", port).list_collections()] == [
                1
            ]
        finally:
            server.kill()
    assert not (home / "chroma").exists()
    assert "chroma run" in cli(*command[:1], "palixer", *command[2:], "--chroma-url", f"http://127.0.0.1:{port}").err
