"""Reads self-play games from NumPy archives, and writes NumPy arrays for training networks."""
