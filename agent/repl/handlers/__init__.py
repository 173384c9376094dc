"""What the REPL does for each command. A handler takes the session and the rest of the line."""
