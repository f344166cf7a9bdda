"""Opening, decoding and safely writing files. Nothing here knows the game."""
