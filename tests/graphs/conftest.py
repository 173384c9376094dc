from dataclasses import dataclass

import pytest
from support import FLORBIC, VALVE
from tellapart.agent.workspace import Workspace
from tellapart.graphs.schema import events as ev
from tellapart.graphs.schema.result import Result
from tellapart.graphs.schema.settings import Settings


@dataclass
class Ran:
    result: Result
    events: list

    def of(self, kind):
        return ev.of_kind(self.events, kind)

    @property
    def decisions(self):
        return [(event.action, event.chooser) for event in self.of(ev.Decided)]

    @property
    def replies(self):
        return [event.text for event in self.of(ev.Replied)]


@pytest.fixture
def workspace(fake_model, arxiv):
    """Makes a workspace whose model is the scripted one in this process."""
    return lambda **given: Workspace(Settings.load(**{"model": fake_model.name, **given}))


@pytest.fixture
def run(workspace):
    """Runs a pair to its end. The model is small, so it goes by points."""

    def to_the_end(a=FLORBIC, b=VALVE, documents=None, **settings):
        events = []
        result = workspace(**settings).start(a, b, events.append, documents=documents).advance()
        return Ran(result, events)

    return to_the_end


@pytest.fixture
def lead(run, fake_model):
    """Runs a pair with a model that calls tools, in the given turns."""

    def with_plan(*plan, **settings):
        fake_model.plan = list(plan)
        return run(planning="tools", **settings)

    return with_plan
