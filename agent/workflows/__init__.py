"""The jobs that commands do, apart from how they are asked for and shown."""
