"""Spaces of constant curvature, and pictures of them. Knows no graph."""

MIN_CURVATURE, MAX_CURVATURE = 1e-8, 100.0
"""The range of c above zero. Anything smaller is flat to within rounding."""
