"""JSON and JSON Lines: our own lossless form, and what other programs dump."""
