"""This package trains the engine's two neural networks on the engine's own games.

It is not part of the public API. Run it with `python -m uttt_notation.learning FOLDER`, as docs/engine.md describes.
The training loop is in training.py. The networks are written in plain NumPy, with their gradients worked out by hand.
"""

import os

# Self-play keeps the other cores busy. BLAS threads that had to wait for those cores would make each small matrix
# product many times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
