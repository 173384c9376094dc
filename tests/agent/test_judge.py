"""`tellapart judge`, `resume`, `doctor` and the Python API."""

import csv
import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import openpyxl
import pytest
from support.servers import Answer
from support import FLORBIC, KETTLE, NOTES, VALVE, free_port, make_pdf, spawn, wait_for
from tellapart.agent import Agent, InputError
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.models import weights


def test_the_demo_shows_every_step_and_goes_on_without_arxiv(cli, arxiv):
    arxiv.stop()
    ran = cli("judge", "--example", "--model", "starter", "--strategy", "research")
    labels = {line.split()[0] for line in ran.err.splitlines() if line.strip()}
    assert {"decide", "compare", "question", "query", "search", "accepted", "rejected", "answer", "warning"} <= labels
    assert "model-written" in ran.err
    assert ran.out.startswith("Verdict   SAME")
    assert "cannot be reached" in " ".join(ran.out.split())


def test_json_is_one_line_with_the_documented_fields(cli, model):
    ran = cli("judge", FLORBIC, VALVE, "--model", model.name, "--strategy", "research", "--json")
    assert ran.out.count("\n") == 1
    fields = "run status verdict p_same calibrated coverage strategy model steps differences questions warnings cost"
    assert set(fields.split()) <= ran.json.keys()
    assert ran.json["differences"][0].keys() == {"axis", "a_quote", "b_quote", "note"}
    assert {"id", "patent", "text", "answer", "citations"} <= ran.json["questions"][0].keys()
    assert {"model_calls", "prompt_tokens", "output_tokens", "searches", "seconds"} <= ran.json["cost"].keys()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ([" ", VALVE], "Text A is empty"),
        (["missing.txt", VALVE], "no file at missing.txt"),
        (["US 9,833,479 B2", VALVE], "patents import"),
        ([VALVE], "two texts"),
        (["word " * 9000, VALVE, "--model", "starter-135m"], "raise --context"),
        ([FLORBIC, VALVE, "--model", "strater"], "starter-135m"),
        ([FLORBIC, VALVE, "--strategy", "agnet"], "agent-pure"),
        ([FLORBIC, VALVE, "--model", "damaged.gguf"], "models pull"),
        ([FLORBIC, VALVE, "--source", "bing"], "arxiv, scholar"),
        ([FLORBIC, VALVE, "--corpus", "nowhere"], "no corpus"),
        ([FLORBIC, VALVE, "--k", "9"], "less than or equal to 6"),
        ([FLORBIC, VALVE, "--before", "soon"], "2019-06-30"),
        ([FLORBIC, VALVE, "--set", "temprature=1"], "'temperature'"),
        ([FLORBIC, VALVE, "--nope"], "--help"),
    ],
)
def test_bad_input_gets_one_line_with_a_remedy(cli, arguments, remedy):
    Path("damaged.gguf").write_bytes(b"GGUF" + bytes(99))
    ran = cli("judge", *arguments, "--offline", status=2)
    assert (ran.out, remedy in ran.err.splitlines()[-1], "Traceback" in ran.err) == ("", True, False)


def test_a_dead_server_is_a_failure_and_never_a_verdict(cli):
    ran = cli("judge", FLORBIC, VALVE, "--model", f"openai:x@http://127.0.0.1:{free_port()}", "--json", status=1)
    assert (ran.json["status"], ran.json["verdict"], ran.json["p_same"]) == ("failed", None, None)
    assert "Check that the server is running" in ran.err


def test_a_failed_run_resumes_once_the_server_is_back(cli, model):
    model.fault = lambda _: Answer("{}", 400)
    cli("judge", FLORBIC, VALVE, "--model", model.name, "--strategy", "baseline", status=1)
    model.fault = None
    assert cli("resume", "--json").json["status"] == "done"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_process_leaves_a_run_that_resume_finishes(cli, model, how):
    release = threading.Event()
    model.fault = lambda seen: "label" in str(seen.body) and release.wait(60) and None
    process = spawn("judge", FLORBIC, VALVE, "--model", model.name, "--strategy", "self-talk", "--k", "1")
    wait_for(lambda: any("label" in str(seen.body) for seen in model.seen))
    process.send_signal(how)
    assert ("tellapart resume" in process.communicate(timeout=30)[1]) == (how == signal.SIGINT)
    release.set()
    assert cli("resume", "last", "--json").json["steps"] == ["question", "answer", "judge"]


def test_the_default_model_falls_back_with_a_warning_but_not_in_a_sweep(cli, monkeypatch):
    monkeypatch.setattr(weights, "DEFAULT", "hf:nobody/nothing/x.gguf")
    result = cli("judge", KETTLE, KETTLE, "--offline", "--json").json
    assert (result["model"], "no skill" in result["warnings"][0]) == ("starter", True)
    assert "models pull" in cli("sweep", "examples", "--offline", "--out", "out", status=1).err


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    Path("tellapart.toml").write_text('seed = 1\nk = 1\nmax-steps = 1\ncorpus = ["papers"]')
    monkeypatch.setenv("TELLAPART_SEED", "2")
    monkeypatch.setenv("TELLAPART_K", "2")
    settings = Settings.load(seed=3)
    assert (settings.seed, settings.k, settings.max_steps, settings.corpus[0].name) == (3, 2, 1, "papers")


def test_a_pdf_draft_searches_nothing_outside_unless_a_source_is_named(cli, model, arxiv):
    Path("draft.pdf").write_bytes(make_pdf(["ABSTRACT", FLORBIC]))
    command = ("judge", "draft.pdf", VALVE, "--model", model.name, "--strategy", "research")
    assert "draft.pdf: the abstract" in cli(*command).err
    assert arxiv.seen == []
    cli(*command, "--source", "arxiv")
    assert arxiv.seen


def test_many_pairs_keep_their_columns_resume_and_never_become_formulas(cli, model):
    rows = [
        ["Ref", "B", "A", "verdict"],
        ["=1+1", VALVE, FLORBIC, "mine"],
        ["007", "", KETTLE, ""],
        ["@x", KETTLE, VALVE, ""],
    ]
    with Path("pairs.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["My pairs"], *rows])
    command = ("judge", "--pairs", "pairs.csv", "--model", model.name, "--strategy", "baseline")
    ran = cli(*command, "--out", "out.xlsx", "--json", status=2)
    assert [(line["id"], line["status"]) for line in map(json.loads, ran.out.splitlines())] == [
        ("1", "done"),
        ("2", "failed"),
        ("3", "done"),
    ]
    assert "Row 4: Text B is empty" in ran.err
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [[cell or "" for cell in line[:4]] for line in sheet.values] == rows
    assert ([cell.value for cell in sheet[1]][4:6], sheet["A2"].data_type) == (["tellapart_verdict", "p_same"], "s")
    cli(*command, "--out", "out.csv", status=2)
    assert [line[0] for line in csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines(True))] == [
        "Ref",
        "'=1+1",
        "007",
        "'@x",
    ]
    assert (len(model.seen), len(cli("runs", "--json").json)) == (6, 2)
    assert "overwritten" in cli(*command, "--out", "pairs.csv", status=2).err


def test_four_processes_on_one_home_all_finish(cli, model):
    options = ("--model", model.name, "--strategy", "science", "--k", "1", "--corpus", NOTES, "--json")
    processes = [spawn("judge", f"{FLORBIC} Size {i}.", VALVE, *options) for i in range(4)]
    results = [json.loads(process.communicate()[0]) for process in processes]
    assert [(r["status"], r["degraded"], r["questions"][0]["basis"]) for r in results] == [
        ("done", False, "literature")
    ] * 4
    assert {run["run"] for run in cli("runs", "--json").json} == {result["run"] for result in results}


def test_the_api_judges_streams_and_resumes(model):
    agent = Agent(model=model.name, strategy="self-talk", k=1)
    kinds = [event.kind for event in agent.stream(FLORBIC, VALVE)]
    assert (kinds[0], kinds[-1]) == ("started", "finished")
    stream = agent.stream(FLORBIC, KETTLE)
    run = next(stream).run
    stream.close()
    assert agent.resume(run).p_same == agent.judge(FLORBIC, KETTLE).p_same
    with pytest.raises(InputError, match="empty"):
        agent.judge("", VALVE)


def test_help_imports_nothing_heavy():
    code = "import sys, tellapart.agent.cli; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "click" in loaded
    assert not loaded & {"numpy", "pydantic", "rich", "langgraph", "torch"}


def test_doctor_names_what_is_wrong(cli, model):
    assert {finding["state"] for finding in cli("doctor", "--model", model.name, "--online", "--json").json} <= {
        "ok",
        "note",
    }
    Path("damaged.gguf").write_bytes(b"junk")
    assert "models pull" in " ".join(cli("doctor", "--model", "damaged.gguf", status=1).out.split())
