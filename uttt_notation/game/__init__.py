"""Squares, rule sets and the referee. Nothing here knows how moves are spelled."""
