import pytest
from support.fakes import FakeEmbedder, FakeEntailer
from tellapart.tools.checker.calibration import SHIPPED, Calibration
from tellapart.tools.checker.reader import Checker
from tellapart.tools.checker.verdict import conclude
from tellapart.tools.models.encoders import Embedder, Entailer
from tellapart.tools.storage.cache import Cache, RunCache


@pytest.fixture
def calibration():
    return Calibration.model_validate_json(SHIPPED.read_text())


@pytest.fixture
def checker(request, tmp_path, calibration):
    """With the real encoders in a test that is marked `slow`, and with fakes in any other."""
    cache = RunCache(Cache(tmp_path / "cache.db"), "run")
    if request.node.get_closest_marker("slow"):
        return Checker(Embedder(), Entailer(calibration.checker), cache)
    return Checker(FakeEmbedder(), FakeEntailer(calibration.checker), cache)


@pytest.fixture
def judged(checker, calibration):
    return lambda a, b: conclude(checker.read(a, b), calibration)
