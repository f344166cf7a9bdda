"""NumPy archives: self-play to read, and arrays to train on."""
