"""Spaces of constant curvature, and pictures of them. Knows no graph."""
