"""Reads and writes the formats that follow chess's PGN, with tag pairs above the moves: UPGN, UTN and UGN."""
