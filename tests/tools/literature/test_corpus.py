"""Local papers, the index and retrieval."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import NOTES, answers, free_port, make_pdf, spawn, wait_for
from support.servers import FILLER
from tellapart.graphs.context.resources import Resources
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.errors import InputError
from tellapart.tools.literature.base import Query
from tellapart.tools.retrieval.chroma import CHUNK, OVERLAP, chunks
from tellapart.tools.retrieval.hybrid import by_cosine, hybrid

FACT = "A zentrode is a porous carbon electrode used in supercapacitors."
PASSAGES = ("--corpus", NOTES, "--source", "none", "--passages", "--json")


@pytest.fixture
def resources():
    return Resources(Settings.load())


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "papers"
    root.mkdir()
    (root / "a.pdf").write_bytes(make_pdf(["Turbines spin in the wind."]))
    (root / "b.html").write_text("<title>Café</title><p>Pumps <b>mo</b>ve water.</p>", "cp1252")
    (root / "c.md").write_text("# Gears\n\nGears mesh.", "utf-16")
    (root / "d.jsonl").write_text('{"id": 7, "title": "Cams", "text": "Cams lift valves.", "year": 2001}\nnot json\n')
    (root / "e.pdf").write_bytes(b"%PDF-1.4 damaged")
    return root


def ids(papers):
    return [paper.id for paper in papers]


@pytest.mark.parametrize(
    ("word", "name"), [("turbines", "a.pdf"), ("pumps", "b.html"), ("gears", "c.md"), ("cams", "7")]
)
def test_every_kind_of_document_is_searched_and_a_bad_one_costs_only_itself(resources, folder, word, name):
    query = Query(word)
    assert ids(resources.corpus(folder).search(query)) == [name]
    assert len(query.warnings) == 2


def test_before_keeps_only_what_is_certainly_earlier(cli, folder):
    def search(day):
        return cli("search", "cams gears", "--corpus", folder, "--offline", "--before", day, "--json").json

    assert [paper["id"] for paper in search("2002")["papers"]] == ["7"]
    assert search("2001-06-01")["papers"] == []
    assert "3 undated" in " ".join(search("2002")["warnings"])


def test_an_edit_changes_the_identity_and_the_text_together(resources, folder):
    corpus = resources.corpus(folder)
    before = corpus.identity
    assert ids(corpus.search(Query("gears"))) == ["c.md"]
    (folder / "c.md").write_text("# Belts\n\nBelts slip.")
    assert ids(corpus.search(Query("gears"))) == ["c.md"]
    assert corpus.identity != before
    assert ids(corpus.search(Query("belts"))) == ["c.md"]


def test_new_text_is_never_served_under_an_old_identity(resources, folder):
    corpus = resources.corpus(folder)
    assert corpus.identity
    (folder / "c.md").write_text("# Belts\n\nBelts slip.")
    with pytest.raises(InputError, match="has changed"):
        corpus.search(Query("belts"))


def test_chunks_have_the_papers_size_and_overlap():
    text = "".join(map(str, range(3000)))
    first, *rest = chunks(text)
    assert {len(piece) for piece in [first, *rest[:-1]]} == {CHUNK} == {2500}
    assert first + "".join(piece[OVERLAP:] for piece in rest) == text


@pytest.mark.slow
def test_the_tail_of_a_chunk_is_found_and_the_agent_gets_only_its_sentences(resources):
    lead_up = (FILLER * 3)[:2380] + ". "
    texts = [FILLER * 5, lead_up + FACT, "Batteries store energy. " * 30]
    question = "What is a zentrode made of, in a supercapacitor electrode?"
    index = resources.index
    assert index.nearest(question, [lead_up + FACT])[0, 0] > index.nearest(question, [lead_up])[0, 0] + 0.05
    assert len(by_cosine(index, question, texts)) == 3
    best = hybrid(index, resources.reranker, question, texts)[0]
    assert best.paper == 1
    assert best.text == FACT


@pytest.mark.slow
def test_a_patent_finds_the_note_on_its_subject(resources):
    patent = "A capacitor has two electrodes of porous carbon, and a unit that monitors them."
    assert resources.corpus(NOTES).search(Query(patent))[0].id == "zentrode.md"


@pytest.mark.slow
def test_a_second_process_on_one_home_finds_what_it_indexed(cli):
    assert "porous" in cli("search", "zentrode", *PASSAGES).json["passages"][0]["text"]
    output, _ = spawn("search", "palixer", *PASSAGES).communicate()
    assert "deletes" in json.loads(output)["passages"][0]["text"]
    assert "infrared" in cli("search", "tarnwick", *PASSAGES).json["passages"][0]["text"]


@pytest.mark.slow
def test_a_chroma_server_holds_the_index(cli, tmp_path, home):
    import chromadb

    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [Path(sys.executable).with_name("chroma"), "run", "--path", tmp_path / "served"]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: answers(f"{url}/api/v2/heartbeat"))
            assert "porous" in cli("search", "zentrode", *PASSAGES, "--chroma-url", url).json["passages"][0]["text"]
            (collection,) = chromadb.HttpClient("127.0.0.1", port).list_collections()
            assert collection.count() == 1
        finally:
            server.kill()
    assert not (home / "chroma").exists()
    assert "chroma run" in cli("search", "palixer", *PASSAGES, "--chroma-url", url).err
