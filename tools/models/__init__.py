"""Language models behind one small protocol, the encoders, and their files."""
