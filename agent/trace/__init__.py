"""Showing a stored run: in the terminal, as a page, as a memo, or as data."""
