"""What `doctor` says of a language model."""

from support.conversations import calling
from support.hosts import Ollama
from tellapart.agent.workflows.doctor import examine
from tellapart.graphs.schema.settings import Settings


def findings(name):
    """Of the model's answers, and then of its tool calls if it answers."""
    return [finding for finding in examine(Settings.load(model=name), online=False) if name in finding.subject]


def test_a_thinking_model_that_calls_tools_is_well():
    with Ollama() as host:
        host.reply = lambda messages, _: calling("look_up", term="gate") if "Look up" in messages[0][1] else "Yes"
        answers, tools = findings(host.name)
    assert "without log-probabilities" in answers.detail
    assert "thinks" in answers.detail
    assert tools.state == "ok"


def test_a_model_that_calls_no_tool_has_a_problem_and_a_remedy(model):
    model.reply = lambda *_: "Yes"
    _, tools = findings(model.name)
    assert tools.state == "problem"
    assert "--planner" in tools.detail


def test_a_model_that_talks_nonsense_has_a_problem(model):
    model.reply = lambda *_: "Okay, let us tackle this"
    (answers,) = findings(model.name)
    assert answers.state == "problem"
