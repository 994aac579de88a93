"""Results as pictures and words: Plotly figures, and the canvas viewer with its messages."""
