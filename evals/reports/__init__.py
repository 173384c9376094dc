"""Measures, statistics and the report on a sweep."""
