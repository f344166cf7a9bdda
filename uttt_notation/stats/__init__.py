"""Batches to sums that add up, and sums to pandas tables. Nothing here reads a file or draws."""
