"""The three forms that games take in memory, and the conversions between them.

- A RawGame or RawBatch (`raw_games`) is what a format's reader finds: tags and move text, not yet validated.
- A Batch (`batch`) is many valid games as columns. Statistics and writers work on these.
- A GameTree (`game_tree`) is one valid game as Python objects, for code that walks or edits its annotations.
"""
