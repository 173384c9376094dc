"""Hypothesis strategies for the property tests of parsers."""

from hypothesis import strategies as st


def soup(*pieces, size=40):
    """Text made of pieces that mean something to a parser, mixed with any others."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=4), max_size=size).map("".join)
