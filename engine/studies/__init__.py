"""Questions that are answered by many runs."""

VERDICT_SECONDS = 120
"""The default budget. It stands here so that `--help` can show it without loading torch."""
