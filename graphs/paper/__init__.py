"""The paper's method (arXiv:2505.12452), as fixed scripts over the agent's tools."""
