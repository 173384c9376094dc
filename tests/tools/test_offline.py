import socket
from urllib.parse import urlsplit

import pytest
from support.servers import Server
from tellapart.tools.offline import OfflineError, offline


def reach(server):
    socket.create_connection(("127.0.0.1", urlsplit(server.url).port)).close()


def test_blocks_that_overlap_each_reach_their_own_server():
    with Server() as one, Server() as other, Server() as unnamed, offline([one.url]):
        with offline([other.url]):
            reach(one)
            reach(other)
            with pytest.raises(OfflineError):
                reach(unnamed)
        with pytest.raises(OfflineError):
            reach(other)
