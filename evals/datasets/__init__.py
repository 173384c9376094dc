"""Reading, building and extending sets of pairs."""
