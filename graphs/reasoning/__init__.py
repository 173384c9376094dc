"""The work behind the nodes, which other code may use too: citations, votes, verdicts and memory."""
