"""Reads and writes JSON and JSON Lines: our own lossless form, and the many shapes that other programs write."""
