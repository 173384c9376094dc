"""The stand-ins that most tests use, under one name. Each service has a module of its own."""

from .arxiv import FILLER, PAPERS, ArxivServer, feed, paper
from .chat import ModelServer, completion, tool_calls
from .loopback import Answer, Server
from .scholar import ScholarServer, scholar_page

__all__ = [
    "FILLER",
    "PAPERS",
    "Answer",
    "ArxivServer",
    "ModelServer",
    "ScholarServer",
    "Server",
    "completion",
    "feed",
    "paper",
    "scholar_page",
    "tool_calls",
]
