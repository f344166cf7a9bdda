"""The game itself in plain Python: squares, rule sets and positions. Nothing here knows how moves are written."""
