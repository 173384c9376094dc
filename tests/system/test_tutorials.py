"""The tutorials' commands are run as they are written."""

import io
import re
import shlex
import sys
from pathlib import Path

import openpyxl
import pytest
from support import ROOT

BLOCK = re.compile(r"^```(\w+)(?: title=\"([\w.]+)\")?\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture
def follow(cli, monkeypatch):
    """A block with a title is a file to write, and a `text` block is typed into the REPL that was opened before it."""

    def run(page, **swaps):
        source, output = (ROOT / "docs" / page).read_text(), ""
        for old, new in swaps.items():
            source = source.replace(old, new)
        blocks = BLOCK.findall(source)
        for i, (language, title, body) in enumerate(blocks):
            if title:
                Path(title).write_text(body)
            for line in body.replace("\\\n", " ").splitlines() if language == "sh" else ():
                if line.startswith("tellapart"):
                    monkeypatch.setattr(sys, "stdin", io.StringIO("".join(b[2] for b in blocks[i + 1 : i + 2])))
                    output += cli(*shlex.split(line, comments=True)[1:]).out
        return output

    return run


@pytest.mark.slow
def test_the_researchers_walk(follow, model, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    output = follow("tutorial-researcher.md", **{"openai:MODEL@http://127.0.0.1:8080": model.name})
    assert "mine:ask\\_once" in output
    assert {"report.html", "tables"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.slow
def test_the_analysts_walk(follow, arxiv):
    output = follow("tutorial-analyst.md")
    assert "by you" in output
    assert "d2 A is narrower: A “The controller pulses the solenoid open" in output
    assert openpyxl.load_workbook("results.xlsx")["Results"].max_row == 31
    assert Path("memo.docx").exists()
    assert "Claim 1: every limitation is found." in output
    assert "Claim 2: not found" in output
    assert "Claim 3: every limitation is found." in output
    assert Path("chart.docx").exists()
    assert arxiv.seen == []
