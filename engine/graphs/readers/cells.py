"""Names in the cells of a CSV file: a spreadsheet never runs one, and they come back unchanged."""

import re

# A formula, space that a reader would trim, or the mark of a comment line.
_MISREAD = re.compile(r"'*([=+\-@\s]|[#%]+(\W|$)|sep=)", re.IGNORECASE)
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


def escaped(name: str) -> str:
    """With an apostrophe in front, where the name would not be taken as text."""
    return f"'{name}" if _MISREAD.match(name) and not _NEGATIVE_NUMBER.fullmatch(name) else name


def unescaped(cell: str) -> str:
    """Undo `escaped`. Any other apostrophe is part of the name."""
    return cell[1:] if cell.startswith("'") and escaped(cell[1:]) == cell else cell
