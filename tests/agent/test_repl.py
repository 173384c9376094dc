"""The REPL, through a pipe and through a real pseudo-terminal."""

import io
import os
import re
import sys
import threading
from pathlib import Path

import pexpect
import pytest
from rich.console import Console
from support import FLORBIC, KETTLE, TELLAPART, VALVE, wait_for
from support.script import call
from tellapart.agent.repl.commands import COMMANDS
from tellapart.agent.repl.handlers.talking import Draft
from tellapart.agent.repl.prompt import CommandHistory
from tellapart.agent.repl.shell import HANDLERS


@pytest.fixture
def script(cli, monkeypatch, fake_model):
    def run(*lines, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines) + "\n"))
        return " ".join(cli("--model", fake_model.name, status=status).out.split())

    return run


def test_every_listed_command_is_carried_out():
    assert COMMANDS.keys() == HANDLERS.keys() | {"/help", "/quit"}


def test_piped_lines_are_a_script(script):
    Path("b.txt").write_text(VALVE)
    out = script(
        *("/a", FLORBIC, "", "/b b.txt", "/strategy research", "/source arxiv", "/run"),
        *("/ask What is an emitter?", "/reject p1", "/influence", "/strategy checker", "/run", "/compare"),
        *("/trace page.html", "/memo memo.docx", "/runs florbic", "/help"),
    )
    assert out.count("Verdict") == 4
    assert "q2 What is an emitter?" in out
    assert "rejected p1" in out
    assert "it moved p_same by" in out
    assert "strategy research checker" in out
    assert "parted here" in out
    assert Path("page.html").exists()


def test_plain_words_after_a_verdict_get_a_cited_reply(script, fake_model):
    fake_model.answer_text = "Water leaves the pump through a one-way check valve [1]."
    out = script(FLORBIC, VALVE, "/strategy checker", "/run", "Where does B mention the valve?")
    reply = out.partition("Where does B mention the valve?")[2]
    assert "Water leaves the pump through a one-way check valve" in reply
    assert "[Patent B]" in reply


def test_a_look_up_in_a_conversation_is_narrated_and_can_be_approved(script, fake_model, arxiv):
    fake_model.plan = [call("search_arxiv", query="seals"), call("read_papers", papers=["arxiv:2003.00001"])]
    setup = (FLORBIC, VALVE, "/strategy checker", "/run", "/set planning tools", "/approve on")
    out = script(*setup, "Look up the gate", "florbic gate")
    assert "Send “seals” to arxiv?" in out
    assert "search by the model" in out
    assert "arxiv.org/abs/2003.00001" in out
    assert not any("seals" in query for query in arxiv.queries)


def test_a_reply_shows_as_it_is_written():
    screen = io.StringIO()
    draft = Draft(Console(file=screen, force_terminal=True))
    draft.add("It is [red]a")
    assert "It is [red]a" in screen.getvalue()
    draft.clear()


def test_a_point_is_overruled_after_a_verdict(script):
    out = script(FLORBIC, VALVE, "/strategy checker", "/run", "/correct d1 b-narrower")
    assert "Relation B is narrower" in out
    assert "(settled by you)" in out


def test_a_point_is_overruled_in_the_middle_of_a_run(script):
    out = script(FLORBIC, VALVE, "/step", "/step", "/correct d1 same", "/run")
    assert "Next: compare" in out
    assert "Verdict SAME" in out
    assert "(settled by you)" in out


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        (["/rnu"], "Did you mean /run?"),
        (["/run"], "Text A is not set"),
        (["/strategy nope"], "No strategy is named"),
        (["/reject p1"], "no verdict yet"),
        (["/b US8930553 claim 8"], "patents import"),
        (["A film of 5 \udcb5m."], "not UTF-8"),
        ([FLORBIC, VALVE, "/strategy checker", "/run", "/correct d1 maybe"], "same, differs, a-narrower"),
        (["/a a.txt", VALVE, "/strategy checker", "/run", "/trace a.txt"], "overwritten"),
    ],
)
def test_a_slip_is_explained_and_the_script_goes_on(script, lines, remedy):
    Path("a.txt").write_text(FLORBIC)
    out = script(*lines, "/help", status=2)
    assert remedy in out
    assert "Looking back" in out


def test_going_online_clears_what_was_set_offline(script, arxiv):
    out = script("/offline on", FLORBIC, VALVE, "/strategy research", "/run", "/offline off", "/run", status=2)
    assert "were cleared" in out
    assert arxiv.seen == []


class Terminal:
    def __init__(self, *arguments, columns=100, **variables):
        terminal = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "COLUMNS": str(columns)}
        environment = {**os.environ, **terminal, **variables}
        self.child = pexpect.spawn(
            TELLAPART, list(arguments), env=environment, encoding="utf-8", timeout=180, dimensions=(40, columns)
        )
        self.log = io.StringIO()
        self.child.logfile_read = self.log
        self.child.expect("tellapart>")

    def type(self, keys):
        self.child.send(keys + "\r")

    def do(self, keys, *expected):
        self.type(keys)
        for pattern in (*expected, "(tellapart|paused|query)>"):
            self.child.expect(pattern)

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        assert self.child.wait() == 0
        assert "Traceback" not in self.log.getvalue()


def test_the_history_keeps_no_text_even_after_a_slip(home):
    history = CommandHistory(home / "history")
    for line in (FLORBIC, f"/a {FLORBIC}", f"/A {FLORBIC}", f"/a{FLORBIC}", f"/chart 1.2 found {FLORBIC}", " ", "/run"):
        history.store_string(line)
    assert list(history.load_history_strings()) == ["/run"]


@pytest.mark.slow
def test_a_run_is_steered_left_and_picked_up_again(model, arxiv, home):
    model.plan = ["search", "read", "answer"]
    first = Terminal("--model", model.name, "--no-rule")
    first.child.send("/exam")
    first.child.expect("Set a bundled pair")  # the menu of completions
    first.do("\t", "model-written")
    first.do(f"/a {FLORBIC}", "A is set")
    first.do(f"/b {VALVE}", "B is set")
    first.do("/approve on", "is now on")
    first.do("/run", "Send")
    assert arxiv.seen == []
    first.do("\x15florbic gate", "accepted", "SAME")
    model.plan = []
    first.do("What is a florbic gate?", "valve")
    first.do("/step", "Next:")
    first.leave()
    assert "solar pump" not in (home / "history").read_text()

    second = Terminal("--model", model.name)
    assert "is paused" in second.log.getvalue()
    second.child.send("\x1b[A")
    second.child.expect("/step")
    second.child.sendintr()
    second.child.expect("tellapart>")
    second.do("/resume", "Not finished")
    second.leave()


@pytest.mark.slow
def test_ctrl_c_stops_the_step_and_pasted_text_stays_text(model):
    release = threading.Event()
    model.fault = lambda seen: seen.method == "POST" and release.wait(60) and None
    terminal = Terminal("--model", model.name, "--strategy", "baseline", columns=40, NO_COLOR="1")
    terminal.do("\x1b[200~[red]A pump[/red] moves water.\rIt has \x9b31m a valve.\x1b[201~", "A is set")
    terminal.do(KETTLE, "B is set")
    terminal.type("/run")
    wait_for(lambda: any(seen.method == "POST" for seen in model.seen))
    terminal.child.sendintr()
    terminal.child.expect("Stopped")
    terminal.child.expect("paused>")
    release.set()
    terminal.do("/run", "Verdict")
    terminal.do("/show", re.escape("[red]A pump[/red]"))
    terminal.leave()
    assert not re.search(r"\x9b|\x1b\[(?:[\d;]*;)?[39][0-7]m", terminal.log.getvalue())
