"""GGUF models in this process, on llama.cpp."""
