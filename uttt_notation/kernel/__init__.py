"""The compiled kernel, whose C is in src/, and a typed Python face for each of its calls."""
