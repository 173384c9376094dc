"""What the agent's nodes and the paper's have in common."""
