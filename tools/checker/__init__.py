"""The checker: compares two patent texts with small encoders, and no language model."""
