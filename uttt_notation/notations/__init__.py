"""One move or one position, to and from text."""
