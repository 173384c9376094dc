"""The SQLite stores of a home."""
