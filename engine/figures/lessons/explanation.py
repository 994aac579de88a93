"""What a lesson says once its runs have ended."""

from typing import NamedTuple


class Explanation(NamedTuple):
    answer: str
    """The prediction that the results bear out."""
    text: str
    """In Markdown."""
    formula: str
    """In LaTeX."""
