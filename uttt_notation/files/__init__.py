"""Opens, decompresses and decodes input files, and writes output files safely. Nothing here knows about the game."""
