"""Tool calls that a model writes as text."""

import json

from hypothesis import given
from hypothesis import strategies as st
from support.soup import soup
from tellapart.tools.models.base import Call
from tellapart.tools.models.calls import PLAIN, read_plain


@given(st.dictionaries(st.text(), st.text() | st.integers() | st.none(), max_size=3))
def test_a_written_call_is_read_back(arguments):
    call = Call(id="c1", name="search", arguments=arguments, problem=None)
    assert PLAIN.read(PLAIN.write(call), "c1") == ("", [call])


@given(soup('{"name": "judge", "arguments": ', "{", "}", "[", '"p_same": ', '"', "0.5", ", ", "\\ud83d", "\n"))
def test_any_reply_gives_at_most_one_call_that_can_be_stored(reply):
    _, calls = read_plain(reply, "c1")
    assert len(calls) <= 1
    for call in calls:
        assert isinstance(call["arguments"], dict)
        assert json.dumps(call, ensure_ascii=False).encode()
