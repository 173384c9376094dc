"""The Python API."""

import gc
from pathlib import Path

import pytest
from support import FLORBIC, KETTLE, VALVE
from tellapart.agent import Agent, InputError

OPEN_FILES = Path("/proc/self/fd")


def test_a_stream_runs_from_start_to_finish():
    kinds = [event.kind for event in Agent(strategy="checker").stream(FLORBIC, VALVE)]
    assert kinds[0] == "started"
    assert kinds[-1] == "finished"


def test_a_stream_that_was_left_can_be_resumed():
    agent = Agent(strategy="checker")
    stream = agent.stream(FLORBIC, KETTLE)
    run = next(stream).run
    stream.close()
    assert agent.resume(run).p_same == agent.judge(FLORBIC, KETTLE).p_same


def test_bad_input_raises():
    with Agent(strategy="checker") as agent, pytest.raises(InputError, match="empty"):
        agent.judge("", VALVE)


@pytest.mark.skipif(not OPEN_FILES.exists(), reason="counts open files through /proc")
def test_200_agents_leak_no_file_even_without_close_or_a_collection():
    gc.disable()
    try:
        before = len(list(OPEN_FILES.iterdir()))
        for number in range(200):
            agent = Agent(strategy="checker")
            if number % 40 == 0:
                agent.judge(FLORBIC, VALVE)
        del agent
        assert len(list(OPEN_FILES.iterdir())) <= before
    finally:
        gc.enable()
