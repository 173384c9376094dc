"""Finding passages by meaning and by keywords."""
