"""Users' text in Plotly figures, which read some HTML, and LaTeX between dollars."""

import html
import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def as_chart_text(text: str) -> str:
    """Markup that shows `text` as it is. Plotly knows no entity for a quotation mark."""
    return html.escape(_UNPRINTABLE.sub(" ", text), quote=False).replace("$", "&#36;")


def shown_text(markup: object) -> str:
    """What Plotly would show."""
    return html.unescape(re.sub(r"<[^>]*>", "", str(markup or "").replace("<br>", "\n")))
