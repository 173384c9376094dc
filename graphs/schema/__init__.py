"""The shapes of the state, the events, the result and the settings."""
