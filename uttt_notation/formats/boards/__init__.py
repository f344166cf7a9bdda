"""Reads games that are recorded as boards: either one board after each move, or one board with numbered marks."""
