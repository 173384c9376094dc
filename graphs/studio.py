"""The graphs that `langgraph dev` serves. Their settings come from the environment."""

from .runs.served import build_graph

agent = build_graph(strategy="agent")
research = build_graph(strategy="research")
checker = build_graph(strategy="checker")
science = build_graph(strategy="science")
