"""The checker: lists the points where two patent texts differ and judges each, with no language model."""
