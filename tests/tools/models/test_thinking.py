import pytest
from tellapart.tools.models.thinking import AnswerStream, split_thinking


@pytest.mark.parametrize(
    ("text", "thinking", "answer"),
    [
        ("Yes.", "", "Yes."),
        ("<think>Hmm.</think>\nYes.", "Hmm.", "Yes."),
        ("Hmm.\n</think>\n\nYes.", "Hmm.", "Yes."),
        ("<think>Hmm, and", "Hmm, and", ""),
        ("[THINK]Hmm.[/THINK]Yes.", "Hmm.", "Yes."),
    ],
)
def test_thinking_is_split_from_the_answer(text, thinking, answer):
    assert split_thinking(text) == (thinking, answer)


def test_a_stream_leaves_out_thinking_and_calls_however_they_are_cut():
    text = "<think>Hmm.</think> It holds if a < b. <tool_call>{}"
    pieces = []
    stream = AnswerStream(pieces.append, stops=["<tool_call>"])
    for length in range(len(text)):
        stream.update(text[:length])
    assert "".join(pieces) == "It holds if a < b."
