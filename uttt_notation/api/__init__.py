"""The public functions and classes, which users reach as `uttt_notation.NAME`.

Two modules here have nothing public: `inputs` handles the arguments that most functions share, and `batch_cache`
stores the data behind `Game` objects.
"""
