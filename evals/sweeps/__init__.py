"""Running many pairs under many settings."""
