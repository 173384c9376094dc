"""The outside world: language models, encoders, literature, the index and the stores."""
