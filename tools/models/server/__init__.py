"""Chat models on servers, through LangChain: by name with `connect`, or a user's own with `wrap`."""

from .identity import identity
from .model import ChatModel, connect, wrap

__all__ = ["ChatModel", "connect", "identity", "wrap"]
