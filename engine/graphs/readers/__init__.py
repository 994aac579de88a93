"""Users' own graphs: from the bytes of a file, or from another library's object."""
