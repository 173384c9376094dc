"""The reasoning: settings, state, events, nodes, prompts, policies, strategies and the LangGraph wiring."""
