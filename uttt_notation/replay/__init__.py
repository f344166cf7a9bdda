"""From a record as written to a verdict: set-up, notation detection, judging and repair."""
