"""Starting, driving, replaying and carrying runs."""
