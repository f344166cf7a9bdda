"""Reads the logs and replays that other programs write while they play, and writes two of those formats."""
