"""The Python examples in the manual run as they are written, and its picture of the graph is the graph."""

import os
import re

import pytest
from support import FLORBIC, ROOT, VALVE
from support.script import call
from tellapart.agent import build_graph

PRINTED = {
    "api.md": ["same 0.95 The script says so.", "same\nstarted", "same", "True", "['compare', 'judge']"],
    "architecture.md": ["<passage>A one-way check valve.</passage>"],
}


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        pytest.param(example, printed, id=f"{page}-{number}")
        for page in PRINTED
        for number, (example, printed) in enumerate(zip(examples(page), PRINTED[page], strict=True), 1)
    ],
)
def test_an_example_prints_what_it_should(example, printed, model, capsys):
    model.plan = [call("glossary", term="florbic gate")] if "glossary" in example else []
    given = {"MODEL": model.name, "MY_SERVER": f"{model.url}/v1", "text_a": FLORBIC, "text_b": VALVE}
    exec(example, {"__name__": __name__, **given})
    assert capsys.readouterr().out.startswith(printed)


def test_the_picture_of_the_graph_is_drawn_from_the_code():
    """After a change to the routes, run this with RECORD=1."""
    page = ROOT / "docs" / "architecture.md"
    drawn = build_graph().get_graph().draw_mermaid(with_styles=False).replace("\t", "  ")
    before, rest = page.read_text().split("```mermaid\n")
    shown, after = rest.split("```", 1)
    if os.environ.get("RECORD"):
        page.write_text(f"{before}```mermaid\n{drawn}```{after}")
    else:
        assert shown == drawn
