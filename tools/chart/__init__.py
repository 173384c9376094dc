"""Claim charts: finding the passages of a reference that disclose a limitation, and judging whether they do."""
