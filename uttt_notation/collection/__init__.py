"""A collection of games from any source, and the tables, ratings and pages that are computed from one.

The public functions in `api` and the commands in `cli` are both thin layers over this package. Start with
`collection.py`.
"""
