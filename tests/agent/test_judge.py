"""`tellapart judge` on one pair, `resume`, `search` and `doctor`."""

from pathlib import Path

import pytest
from support import FLORBIC, KETTLE, NOTES, VALVE, free_port, make_pdf
from support.servers import Answer
from tellapart.graphs.schema.settings import Settings

CLAIM = "A kettle comprising: a spout; a lid; and a coil that heats the water."
LONGER_CLAIM = (
    "A kettle comprising: a spout; a lid; a whistle that sounds when steam escapes; and a coil that heats the water."
)


def flat(output):
    return " ".join(output.split())


@pytest.fixture
def judge(cli, fake_model):
    return lambda *arguments, **options: cli("judge", *arguments, "--model", fake_model.name, **options)


def test_a_stranger_can_follow_a_run_as_it_happens(judge):
    ran = judge(FLORBIC, VALVE, "--strategy", "research")
    labels = {line.split()[0] for line in ran.err.splitlines() if line.strip()}
    assert {"decide", "compare", "point", "question", "query", "search", "accepted", "answer", "settle"} <= labels
    assert "by the literature" in ran.err
    assert ran.out.startswith("Verdict")


def test_what_code_chose_is_never_credited_to_the_model(judge):
    ran = judge(FLORBIC, VALVE, "--strategy", "research")
    assert "question d1 by code: this strategy looks things up" in ran.err
    assert "(written by code)" in flat(ran.out)
    assert "the model's words" not in flat(ran.out)


def test_a_model_that_calls_tools_is_quoted(judge, fake_model):
    fake_model.plan = ["search", "read", "answer"]
    ran = judge(FLORBIC, VALVE, "--planning", "tools")
    assert "search d1 by the model: “It is in the script.”" in ran.err
    assert 'search_arxiv(query="florbic gate")' in ran.err
    assert "test pairs right" in ran.err
    assert "The script says so. (the model's words)" in ran.out


def test_both_views_are_shown_when_they_disagree(judge):
    ran = judge(FLORBIC, KETTLE, "--planning", "tools", "--no-rule")
    assert "so the model is asked to look again" in flat(ran.err)
    assert "The checker alone says different" in flat(ran.out)
    assert "the model says same" in flat(ran.out)
    assert flat(ran.out).count("The model counts for") == 1


def test_the_relation_and_each_point_are_in_plain_words(cli):
    out = flat(cli("judge", CLAIM, LONGER_CLAIM, "--strategy", "checker").out)
    assert "Relation B is narrower: it has all of A, and more" in out
    assert "only B “whistle that sounds when steam escapes”" in out
    assert "(settled by" in out


def test_json_is_one_line_with_the_documented_fields(judge):
    ran = judge(FLORBIC, VALVE, "--strategy", "research", "--json")
    fields = "run status verdict p_same calibrated coverage strategy model steps differences questions warnings cost"
    assert ran.out.count("\n") == 1
    assert {*fields.split(), "relation", "rationale"} <= ran.json.keys()
    assert ran.json["rationale_by"] == "code"
    assert {"id", "a_quote", "b_quote", "finding", "settled_by"} <= ran.json["points"][0].keys()
    assert {"id", "patent", "text", "answer", "citations"} <= ran.json["questions"][0].keys()
    assert {"model_calls", "prompt_tokens", "output_tokens", "searches", "seconds"} <= ran.json["cost"].keys()


def test_the_example_goes_on_without_arxiv(judge, arxiv):
    arxiv.fault = lambda _: Answer("", 400)
    ran = judge("--example", "--strategy", "research")
    assert "model-written" in ran.err
    assert "evidence degraded" in ran.out


def test_a_patent_is_known_by_its_number_and_title_and_its_description_is_a_source(cli, judge):
    description = "A florbic gate is a one-way check valve that stops water from flowing back."
    Path("export.csv").write_text(f"id,title,abstract,description\n9000001,Drip line,{FLORBIC},{description}\n")
    cli("patents", "import", "export.csv")
    result = judge("9000001", VALVE, "--strategy", "research", "--source", "none", "--json").json
    assert result["questions"][0]["citations"][0]["paper"] == "Patent A"
    assert "9000001 Drip line" in cli("runs").out
    assert "9000001 Drip line" in cli("trace").out


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ([" ", VALVE], "Text A is empty"),
        (["missing.txt", VALVE], "no file at missing.txt"),
        (["US 9,833,479 B2", VALVE], "patents import"),
        ([VALVE], "two texts"),
        (["word " * 9000, VALVE, "--model", "fake.gguf"], "raise --context"),
        (["A film of 5 \udcb5m.", VALVE], "not UTF-8"),
        ([FLORBIC, VALVE, "--model", "strater"], "starter-135m"),
        ([FLORBIC, VALVE, "--strategy", "agnet"], "agent-pure"),
        ([FLORBIC, VALVE, "--planning", "guess"], "'tools' or 'points'"),
        ([FLORBIC, VALVE, "--source", "bing"], "arxiv, scholar"),
        ([FLORBIC, VALVE, "--corpus", "nowhere"], "no corpus"),
        ([FLORBIC, VALVE, "--k", "9"], "less than or equal to 6"),
        ([FLORBIC, VALVE, "--before", "soon"], "2019-06-30"),
        ([FLORBIC, VALVE, "--set", "temprature=1"], "'temperature'"),
        ([FLORBIC, VALVE, "--nope"], "--help"),
    ],
)
def test_bad_input_gets_one_line_with_a_remedy(cli, fake_model, arguments, remedy):
    ran = cli("judge", *arguments, "--offline", status=2)
    assert ran.out == ""
    assert remedy in ran.err.splitlines()[-1]


def test_a_misspelt_command_is_corrected(cli):
    assert "Did you mean 'judge'?" in cli("jugde", status=2).err


@pytest.mark.slow
def test_a_dead_server_is_a_failure_and_never_a_verdict(cli):
    dead = f"openai:x@http://127.0.0.1:{free_port()}"
    ran = cli("judge", FLORBIC, VALVE, "--model", dead, "--strategy", "baseline", "--json", status=1)
    assert ran.json["status"] == "failed"
    assert ran.json["verdict"] is None
    assert "Check that the server is running" in ran.err


@pytest.mark.slow
def test_a_failed_run_resumes_once_the_server_is_back(cli, model):
    model.fault = lambda seen: Answer("{}", 400) if seen.method == "POST" else None
    cli("judge", FLORBIC, VALVE, "--model", model.name, "--strategy", "baseline", status=1)
    model.fault = None
    assert cli("resume", "--json").json["status"] == "done"


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    Path("tellapart.toml").write_text('seed = 1\nk = 1\nmax-steps = 1\ncorpus = ["papers"]')
    monkeypatch.setenv("TELLAPART_SEED", "2")
    monkeypatch.setenv("TELLAPART_K", "2")
    settings = Settings.load(seed=3)
    assert settings.seed == 3
    assert settings.k == 2
    assert settings.max_steps == 1
    assert settings.corpus[0].name == "papers"


def test_a_pdf_draft_searches_nothing_outside_unless_a_source_is_named(judge, arxiv):
    Path("draft.pdf").write_bytes(make_pdf(["ABSTRACT", FLORBIC]))
    assert "draft.pdf: the abstract" in judge("draft.pdf", VALVE, "--strategy", "research").err
    assert arxiv.seen == []
    judge("draft.pdf", VALVE, "--strategy", "research", "--source", "arxiv")
    assert arxiv.seen


def test_search_shows_papers_and_passages(cli):
    ran = cli("search", "florbic gate", "--passages")
    assert "Florbic gates in irrigation" in ran.out
    assert "one-way check valve" in ran.out
    assert "sent:" in ran.err


def test_search_of_a_corpus_sends_nothing(cli, arxiv):
    assert cli("search", "valve", "--corpus", NOTES, "--offline", "--json").json["papers"]
    assert arxiv.seen == []


def test_doctor_lists_the_settings(cli):
    assert "planning" in cli("doctor", "--settings").out


@pytest.mark.slow
def test_doctor_names_what_is_wrong(cli):
    Path("damaged.gguf").write_bytes(b"junk")
    assert "models pull" in flat(cli("doctor", "--model", "damaged.gguf", status=1).out)
