"""Reads and writes the text of one move, one position or one result, in each of the notations that people use."""
