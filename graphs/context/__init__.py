"""What a node is handed besides the state."""
