"""The scripted model behind five kinds of service. Each stand-in enforces the rules that its service publishes."""

from .anthropic import Anthropic
from .gemini import Gemini
from .ollama import Ollama
from .openai import OpenAI
from .strict import StrictHost

HOSTS = [OpenAI, Anthropic, Gemini, StrictHost, Ollama]
