"""Slips of the pen, and their likeliest mending."""
