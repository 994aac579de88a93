"""Measures of how well predictions and embeddings match the truth."""
