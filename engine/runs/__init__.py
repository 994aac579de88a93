"""Runs as users meet them: jobs in the background, sweeps, and the store."""
