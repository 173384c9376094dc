"""A setting that is refused says why, and shows no secret."""

import pytest
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.errors import InputError


@pytest.mark.parametrize("start", ["http://:hunter2", "http://me:hunter2", "me:hunter2", "ftp://me:x@/hunter2"])
def test_an_address_with_a_password_is_refused_and_not_shown(start):
    with pytest.raises(InputError, match="no user name or password") as refusal:
        Settings.of({"chroma_url": f"{start}@127.0.0.1:8000"})
    assert "hunter2" not in str(refusal.value)
    assert "127.0.0.1:8000" in str(refusal.value)
