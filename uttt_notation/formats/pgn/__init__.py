"""The formats made of tag pairs and moves: UPGN, UTN and UGN."""
