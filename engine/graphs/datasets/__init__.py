"""The catalogue's entries, their published files, and a reader for each format."""
