"""Language models behind one small protocol: llama.cpp in process, or a LangChain chat model."""
