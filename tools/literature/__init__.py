"""Sources of scientific literature: arXiv, Google Scholar and local documents."""
