"""Measuring a graph: δ, diameter, ball growth and neighbourhoods, under a budget."""
