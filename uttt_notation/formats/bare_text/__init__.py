"""Reads and writes bare text: moves without tag pairs, as people type them and simple programs print them."""
