"""The graph that makes a claim chart: the checker's first pass, then the language model on what is unclear."""
