"""Bare moves, as people type them and programs print them."""
