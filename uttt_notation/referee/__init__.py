"""Validates raw games: it interprets their tags, detects their notation, checks their moves and explains each error.

`validation_result.ValidationResult` is the entry point. It runs a `validator.BatchValidator`, which has the C kernel
check the moves, and gives a Batch of the valid games and a Problem for each of the others.
"""
