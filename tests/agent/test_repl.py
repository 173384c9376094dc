"""The REPL, through a real pseudo-terminal and through a pipe."""

import io
import os
import re
import sys
import threading

import pexpect
import pytest
from support import FLORBIC, KETTLE, TELLAPART, VALVE, wait_for


class Terminal:
    def __init__(self, *arguments, columns=100, **variables):
        environment = {
            **os.environ,
            "TERM": "xterm",
            "PROMPT_TOOLKIT_NO_CPR": "1",
            "COLUMNS": str(columns),
            **variables,
        }
        self.child = pexpect.spawn(
            TELLAPART, list(arguments), env=environment, encoding="utf-8", timeout=90, dimensions=(40, columns)
        )
        self.child.logfile_read = self.log = io.StringIO()
        self.child.expect("tellapart>")

    def do(self, keys, *expected, then="(tellapart|paused|query)>"):
        self.child.send(keys + "\r")
        for pattern in (*expected, then) if then else expected:
            self.child.expect(pattern)

    def leave(self):
        self.child.sendeof()
        self.child.expect(pexpect.EOF)
        assert self.child.wait() == 0
        assert "Traceback" not in self.log.getvalue()


def test_a_real_run_is_steered_left_and_picked_up_again(arxiv, home):
    first = Terminal("--model", "starter", "--strategy", "research")
    assert "/example" in first.log.getvalue()
    first.child.send("/exam")
    first.child.expect("Set a bundled pair")  # the menu of completions
    first.do("\t", "model-written")
    first.do("/approve on", "is now on")
    first.do("/step", "decide", "Next: compare")
    first.do("/run", "question", "Send")
    assert arxiv.seen == []
    first.do("\x15florbic gate", "accepted", "SAME")
    first.do("What is a florbic gate?", "valve")
    first.do("/correct q1 A florbic gate is a sand filter.", "corrected", "DIFFERENT", "strategy")
    first.do("/step", "Next: compare")
    first.leave()
    assert arxiv.queries[0].startswith('all:"florbic gate" AND (cat')
    assert "sand filter" not in (home / "history").read_text()

    second = Terminal("--model", "starter")
    assert "is paused" in second.log.getvalue()
    second.do("/resume", "Not finished")
    second.do("/judge", "by user", "Verdict")
    second.child.send("\x1b[A" * 3)
    second.child.expect("/step")
    second.child.sendintr()
    second.child.expect("tellapart>")
    second.leave()


def test_ctrl_c_stops_the_step_and_pasted_text_stays_text(model):
    release = threading.Event()
    model.fault = lambda _: release.wait(60) and None
    terminal = Terminal("--model", model.name, "--strategy", "baseline", columns=40, NO_COLOR="1")
    terminal.do("\x1b[200~[red]A pump[/red] moves water.\rIt has \x9b31m a valve.\x1b[201~", "A is set")
    terminal.do(KETTLE, "B is set")
    terminal.do("/run", then=None)
    wait_for(lambda: model.seen)
    terminal.child.sendintr()
    terminal.child.expect("Stopped")
    terminal.child.expect("paused>")
    release.set()
    terminal.do("/run", "Verdict")
    terminal.do("/show", re.escape("[red]A pump[/red]"))
    terminal.leave()
    assert "moves water.\nIt has 31m" in model.seen[0].body["messages"][1]["content"]
    assert not re.search(r"\x9b|\x1b\[(?:[\d;]*;)?[39][0-7]m", terminal.log.getvalue())


@pytest.fixture
def script(cli, monkeypatch, model):
    def run(*lines, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines) + "\n"))
        return " ".join(cli("--model", model.name, status=status).out.split())

    return run


def test_piped_lines_are_a_script(script, tmp_path):
    (tmp_path / "b.txt").write_text(VALVE)
    out = script(
        *("/a", FLORBIC, "", "/b b.txt", "/strategy research", "/source arxiv,scholar", "/source arxiv", "/run"),
        *("/ask What is an emitter?", "/reject p1", "/influence", "/strategy checker", "/run", "/compare"),
        *("/trace page.html", "/memo memo.docx", "/runs florbic", "/help"),
    )
    assert out.count("Verdict") == 4
    for expected in (
        "q2 What is an emitter?",
        "rejected p1",
        "it moved p_same by",
        "strategy research checker",
        "parted here",
    ):
        assert expected in out
    assert (tmp_path / "page.html").exists()


def test_a_slip_is_explained_and_the_script_goes_on(script):
    out = script("/rnu", "/run", "/strategy nope", "/reject p1", f"/a {KETTLE}", f"/b {KETTLE}", "/run", status=2)
    for expected in ("Did you mean /run?", "Text A is not set", "No strategy is named", "no verdict yet", "SAME"):
        assert expected in out


def test_going_online_clears_what_was_set_offline(script, arxiv):
    out = script("/offline on", FLORBIC, VALVE, "/strategy research", "/run", "/offline off", "/run", status=2)
    assert "were cleared" in out
    assert arxiv.seen == []
