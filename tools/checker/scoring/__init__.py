"""Measuring, with the encoders, the places that code cannot settle."""
