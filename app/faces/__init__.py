"""From pixels to vectors: detectors, alignment, the embedder and their model files."""
